import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import javax.tools.ToolProvider;

/** Runs javac for each line of arguments, which NULs separate, and answers with its exit status. */
class WarmJavac {
    private static final int COMPILE_ERROR = 1;

    public static void main(String[] unused) throws IOException {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        OutputStream nowhere = OutputStream.nullOutputStream();
        for (String line = requests.readLine(); line != null; line = requests.readLine()) {
            int status = ToolProvider.getSystemJavaCompiler().run(null, nowhere, nowhere, line.split("\0"));
            // The compiler has run out of memory or stack, or has crashed, and may not be sound any more.
            if (status > COMPILE_ERROR) return;
            System.out.println(status);
        }
    }
}
