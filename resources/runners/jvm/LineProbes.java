package countersign;

import java.util.*;
import jdk.internal.org.objectweb.asm.*;

/** A probe waits for the next instruction, so that it comes after the frame that belongs to a label. */
final class LineProbes extends MethodVisitor {
    private final List<String> target;
    private final String lambda;
    private final Set<Label> jumpedTo = new HashSet<>();
    private final List<String> waiting = new ArrayList<>();
    private int line;
    private int branches;

    LineProbes(MethodVisitor next, List<String> target, String lambda) {
        super(Probes.api(), next);
        this.target = target;
        this.lambda = lambda;
    }

    private void await() {
        waiting.add(target.get(0) + " " + line + " " + lambda + " " + branches);
    }

    /** Only where the source shows one, since the compiler makes branches of its own. */
    private void branch() {
        if (!waiting.isEmpty() || target.lastIndexOf(String.valueOf(line)) < 1) return;
        branches++;
        await();
    }

    private void probe() {
        for (String key : waiting) Probes.call(mv, "hit", CoverageAgent.idOf(key));
        waiting.clear();
    }

    @Override public void visitLineNumber(int number, Label start) {
        super.visitLineNumber(number, start);
        if (number == line) return;
        waiting.clear();
        line = number;
        branches = 0;
        await();
    }

    @Override public void visitLabel(Label label) {
        super.visitLabel(label);
        if (jumpedTo.contains(label)) branch();
    }

    @Override public void visitJumpInsn(int op, Label label) {
        probe();
        super.visitJumpInsn(op, label);
        jumpedTo.add(label);
        if (op != Opcodes.GOTO) branch();
    }

    /** A frame knows an object that is not yet initialised by the place of its `new`, which must not move. */
    @Override public void visitTypeInsn(int op, String type) {
        if (op != Opcodes.NEW) probe();
        super.visitTypeInsn(op, type);
        probe();
    }

    @Override public void visitInsn(int op) { probe(); super.visitInsn(op); }
    @Override public void visitIntInsn(int op, int value) { probe(); super.visitIntInsn(op, value); }
    @Override public void visitVarInsn(int op, int slot) { probe(); super.visitVarInsn(op, slot); }
    @Override public void visitIincInsn(int slot, int step) { probe(); super.visitIincInsn(slot, step); }
    @Override public void visitLdcInsn(Object value) { probe(); super.visitLdcInsn(value); }

    @Override public void visitFieldInsn(int op, String owner, String name, String type) {
        probe();
        super.visitFieldInsn(op, owner, name, type);
    }

    @Override public void visitMethodInsn(int op, String owner, String name, String type, boolean onInterface) {
        probe();
        super.visitMethodInsn(op, owner, name, type, onInterface);
    }

    @Override public void visitInvokeDynamicInsn(String name, String type, Handle bootstrap, Object... arguments) {
        probe();
        super.visitInvokeDynamicInsn(name, type, bootstrap, arguments);
    }
}
