// Guesses the middle of the numbers that are left.

import java.io.*;

public class solver {
    public static void main(String[] arguments) throws IOException {
        BufferedReader answers = new BufferedReader(new InputStreamReader(System.in));
        int low = 1, high = 1000;
        while (true) {
            int guess = (low + high) / 2;
            System.out.println(guess);
            System.out.flush();
            String answer = answers.readLine();
            if (answer == null || answer.equals("correct")) break;
            if (answer.equals("higher")) low = guess + 1;
            else high = guess - 1;
        }
    }
}
