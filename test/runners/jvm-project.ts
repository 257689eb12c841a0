// One project of three modules, which both Maven and Gradle can build: `app` uses `core`, and `old` has JUnit 4.
const dependency = (id: string, scope = 'test') => {
  const [group, artifact, version] = id.split(':')
  return `<dependency><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version><scope>${scope}</scope></dependency>`
}
const plugin = (name: string, version: string) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`
const pom = (body: string) => `<project><modelVersion>4.0.0</modelVersion>${body}</project>`
const shop = '<groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>'
const module = (name: string, dependencies: string) =>
  pom(`<parent>${shop}</parent><artifactId>${name}</artifactId><dependencies>${dependencies}</dependencies>`)

const jupiter = 'org.junit.jupiter:junit-jupiter:5.10.2'
const junit4 = 'junit:junit:4.13.2'

export const builds = {
  maven: {
    'pom.xml': pom(`${shop}<packaging>pom</packaging>
      <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
      <modules><module>core</module><module>app</module><module>old</module></modules>
      <build><plugins>${plugin('resources', '3.3.1')}${plugin('compiler', '3.13.0')}${plugin('surefire', '3.2.5')}</plugins></build>`),
    'core/pom.xml': module('core', dependency(jupiter)),
    'app/pom.xml': module('app', dependency(jupiter) + dependency('shop:core:1', 'compile')),
    'old/pom.xml': module('old', dependency(junit4)),
  },
  gradle: {
    'settings.gradle': "include 'core', 'app', 'old'",
    'gradle.properties':
      'org.gradle.caching=true\norg.gradle.configuration-cache=true\norg.gradle.daemon=true\n',
    'build.gradle': `subprojects {
      apply plugin: 'java'
      repositories { mavenCentral() }
      dependencies { testImplementation name == 'old' ? '${junit4}' : '${jupiter}' }
      if (name != 'old') dependencies { testRuntimeOnly 'org.junit.platform:junit-platform-launcher' }
      if (name != 'old') test { useJUnitPlatform(); failFast = true }
    }`,
    'core/build.gradle': '',
    'app/build.gradle': "dependencies { implementation project(':core') }",
    'old/build.gradle': '',
  },
}

export const cart = (operator: string, limit: number) =>
  `package shop; public class Cart { public static final int LIMIT = ${limit}; static int add(int a, int b) { return a ${operator} b; } }`

export const jupiterTest = (body: string) => `package shop;
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;
${body}`

export const sources = {
  'core/src/main/java/shop/Cart.java': cart('-', 1),
  'core/src/main/resources/rates.txt': '1',
  'core/src/test/java/shop/CartTest.java': jupiterTest(`@DisplayName("The cart") class CartTest {
  @Test @DisplayName("adds up") void adds() { assertEquals(3, Cart.add(2, 1)); }
  @Test @Disabled void later() {}
  @ParameterizedTest @ValueSource(ints = {0, 1}) void rows(int n) { assertEquals(n, Cart.add(0, n)); }
  @Nested class Empty { @Test void adds() { assertEquals(0, Cart.add(0, 0)); } }
}
class RatesTest { @Test void exist() { assertNull(System.getenv("JAVA_TOOL_OPTIONS")); assertNotNull(Cart.class.getResource("/rates.txt")); } }`),
  // The compiler copies a constant into the classes that use it.
  'app/src/test/java/shop/CartTest.java': jupiterTest(
    'class CartTest { @Test void limit() { assertEquals(1, Cart.LIMIT); } }',
  ),
  'old/src/test/java/shop/RowsTest.java': `package shop; import org.junit.runners.Parameterized;
@org.junit.runner.RunWith(Parameterized.class) public class RowsTest {
  @Parameterized.Parameters public static Object[] rows() { return new Object[] {1}; }
  @Parameterized.Parameter public int n;
  @org.junit.Test public void positive() { org.junit.Assert.assertTrue(n > 0); }
}`,
  'old/src/test/java/shop/BrokenTest.java': `package shop; public class BrokenTest {
  @org.junit.BeforeClass public static void connect() { throw new IllegalStateException("no database"); }
  @org.junit.Test public void never() {}
}`,
}

export const clamp = {
  path: 'core/src/main/java/shop/Clamp.java',
  text: `package shop;
public class Clamp {
  static final int FLOOR = 0; // loaded
  public static int up(int n) { // heading
    if (n < FLOOR) return FLOOR; // partly
    Runnable later = () -> System.exit(1); // uncalled
    return Integer.parseInt(
      new String(n > 9 ? "9" : "1")) // either
      + n - 1; // passing
  }
  static class Unused {
    int one() { return 1; } // unloaded
  }
}`,
  testPath: 'app/src/test/java/shop/ClampTest.java',
  test: jupiterTest('class ClampTest { @Test void keeps() { assertEquals(1, Clamp.up(1)); } }'),
}
