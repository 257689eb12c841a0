package countersign;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.*;
import jdk.internal.org.objectweb.asm.*;

/** Puts a probe on each line of the changed classes, and one where a test class is entered. */
final class Probes implements ClassFileTransformer, Opcodes {
    private static final String AGENT = "countersign/CoverageAgent";

    /** By package and file, as in `shop/Cart.java`: the target's number, then its lines that hold a branch. */
    private final Map<String, List<String>> targets = new HashMap<>();
    private final Set<String> packages = new HashSet<>();
    private final Set<String> tests = new HashSet<>();

    Probes(List<String> job) {
        for (String line : job) {
            List<String> words = Arrays.asList(line.split(" "));
            if (words.get(0).equals("test")) tests.add(words.get(1));
            else if (words.get(0).equals("target")) {
                targets.put(words.get(1), words.subList(2, words.size()));
                packages.add(packageOf(words.get(1)));
            }
        }
    }

    private static String packageOf(String name) {
        return name.substring(0, name.lastIndexOf('/') + 1);
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        if (loader == null || name == null) return null;
        String outer = name.split("\\$")[0];
        boolean isTest = tests.contains(outer.substring(packageOf(outer).length()));
        if (!isTest && !packages.contains(packageOf(name))) return null;
        try {
            ClassReader reader = new ClassReader(bytes);
            ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
            ClassProbes probes = new ClassProbes(writer, packageOf(name), isTest ? outer : null);
            reader.accept(probes, 0);
            if (!isTest && probes.target == null) return null;
            if (loader.loadClass(AGENT.replace('/', '.')) != CoverageAgent.class) throw new ClassNotFoundException();
            return writer.toByteArray();
        } catch (Throwable error) {
            CoverageAgent.write("unprobed " + name);
            return null;
        }
    }

    private final class ClassProbes extends ClassVisitor {
        private final String inPackage;
        private String test;
        List<String> target;

        ClassProbes(ClassVisitor next, String inPackage, String test) {
            super(api(), next);
            this.inPackage = inPackage;
            this.test = test;
        }

        @Override
        public void visit(int version, int access, String name, String signature, String parent, String[] interfaces) {
            // Results go to the class that extends it.
            if ((access & ACC_ABSTRACT) != 0) test = null;
            super.visit(version, access, name, signature, parent, interfaces);
        }

        @Override
        public void visitSource(String file, String debug) {
            target = targets.get(inPackage + file);
            if (target != null) CoverageAgent.write("hit " + target.get(0));
            super.visitSource(file, debug);
        }

        @Override
        public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
            MethodVisitor next = super.visitMethod(access, name, type, signature, thrown);
            boolean isLambda = name.startsWith("lambda$");
            if (target == null) return test == null ? next : new Entry(next, test, name.startsWith("test"));
            if ((access & ACC_SYNTHETIC) != 0 && !isLambda) return next;
            return new LineProbes(next, target, isLambda ? name : "-");
        }
    }

    /** The newest version of its interface that this JDK's ASM has. */
    static int api() {
        for (int version = 9; ; version--) {
            try {
                return Opcodes.class.getField("ASM" + version).getInt(null);
            } catch (ReflectiveOperationException error) {
                if (version < 5) throw new IllegalStateException(error);
            }
        }
    }

    static void call(MethodVisitor code, String method, Object argument) {
        code.visitLdcInsn(argument);
        code.visitMethodInsn(INVOKESTATIC, AGENT, method, argument instanceof String ? "(Ljava/lang/String;)V" : "(I)V", false);
    }

    /** A test or its set-up, which a framework knows by an annotation or by its name. */
    private static final class Entry extends MethodVisitor {
        private final String test;
        private boolean isEntry;

        Entry(MethodVisitor next, String test, boolean isEntry) {
            super(api(), next);
            this.test = test;
            this.isEntry = isEntry;
        }

        @Override
        public AnnotationVisitor visitAnnotation(String type, boolean visible) {
            isEntry |= type.contains("Test") || type.contains("/Before");
            return super.visitAnnotation(type, visible);
        }

        @Override
        public void visitCode() {
            super.visitCode();
            if (isEntry) call(mv, "enter", test);
        }
    }
}
