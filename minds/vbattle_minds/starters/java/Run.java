import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;

/** `java Run.java` finds Gson, compiles src/ afresh and runs the mind, with no build tool. */
class Run {
    static final List<Path> GSON_PLACES = List.of(
            Path.of("lib", "gson.jar"),
            Path.of("/usr/share/java/gson.jar"),
            Path.of("/usr/share/java/google-gson/gson.jar"));

    public static void main(String[] arguments) throws Exception {
        Path gson = GSON_PLACES.stream().filter(Files::exists).findFirst().orElse(null);
        if (gson == null) {
            System.err.println("""
                    error: this mind needs Gson 2.10 or later. Do one of these:
                      sudo apt install libgoogle-gson-java
                      mvn dependency:copy-dependencies
                      put its jar at lib/gson.jar""");
            System.exit(1);
        }
        // A folder of its own, since a tournament may start several copies of the mind at once.
        Path classes = Files.createTempDirectory("mind");
        var options = new ArrayList<>(List.of("-encoding", "UTF-8", "-proc:none", "-g"));
        options.addAll(List.of("-cp", gson.toString(), "-d", classes.toString()));
        for (File source : new File("src").listFiles((folder, name) -> name.endsWith(".java"))) {
            options.add(source.getPath());
        }
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, options.toArray(String[]::new));
        try (var compiled = Files.walk(classes)) {
            compiled.forEach(path -> path.toFile().deleteOnExit());
        }
        if (status != 0) System.exit(status);
        var loader = new URLClassLoader(new URL[] {classes.toUri().toURL(), gson.toUri().toURL()});
        loader.loadClass("Main").getMethod("main", String[].class).invoke(null, (Object) arguments);
    }
}
