package countersign;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.*;

/**
 * Records which lines of the changed classes run during which test class, for src-main/runners/jvm/coverage.ts.
 * It needs nothing but the JDK, adds no member to a class, and runs after any agent of the project's own.
 */
public final class CoverageAgent {
    private static final Map<String, Integer> ids = new HashMap<>();
    private static final List<String> keys = new ArrayList<>();
    /** For each probe, the turn in which it was last hit. */
    private static final int[] hitIn = new int[1 << 18];
    private static volatile int turn = 1;
    private static String testClass = "";
    private static OutputStream records;

    public static void premain(String folder, Instrumentation instrumentation) {
        try {
            exportAsm(instrumentation);
            Probes probes = new Probes(Files.readAllLines(Paths.get(folder, "job.txt")));
            records = new FileOutputStream(Files.createTempFile(Paths.get(folder), "", ".records").toFile());
            instrumentation.addTransformer(probes, true);
        } catch (Throwable error) {
            // Tests that leave no record are reported as not measured.
        }
    }

    /** By reflection, since this is compiled for Java 8, which has no modules. */
    private static void exportAsm(Instrumentation instrumentation) throws ReflectiveOperationException {
        if (System.getProperty("java.specification.version").startsWith("1.")) return;
        java.lang.reflect.Method getModule = Class.class.getMethod("getModule");
        Set<?> own = Collections.singleton(getModule.invoke(CoverageAgent.class));
        Map<?, ?> exports = Collections.singletonMap("jdk.internal.org.objectweb.asm", own);
        Set<?> none = Collections.emptySet();
        Instrumentation.class
            .getMethod("redefineModule", getModule.getReturnType(), Set.class, Map.class, Map.class, Set.class, Map.class)
            .invoke(instrumentation, getModule.invoke(Object.class), none, exports, new HashMap<>(), none, new HashMap<>());
    }

    static synchronized void write(String record) {
        try {
            records.write((record + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            // What is missing counts as not run.
        }
    }

    static synchronized int idOf(String key) {
        if (!ids.containsKey(key)) {
            if (keys.size() == hitIn.length) throw new IllegalStateException();
            ids.put(key, keys.size());
            keys.add(key);
            write("part " + key);
        }
        return ids.get(key);
    }

    public static void hit(int id) {
        if (hitIn[id] != turn) firstHit(id);
    }

    private static synchronized void firstHit(int id) {
        hitIn[id] = turn;
        write("hit " + keys.get(id));
    }

    public static synchronized void enter(String name) {
        if (name.equals(testClass)) return;
        testClass = name;
        turn++;
        write("test " + name + " " + Thread.currentThread().getId());
    }
}
