import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;

/** Plays the word game by the textbook: always guess the first word that is still possible. */
class WordSolver {
    private static final BufferedReader INPUT = new BufferedReader(new InputStreamReader(System.in));

    private static int lettersInCommon(String guess, String secret) {
        int[] unused = new int[26];
        int common = 0;
        for (char letter : guess.toCharArray()) unused[letter - 'a']++;
        for (char letter : secret.toCharArray()) {
            if (unused[letter - 'a']-- > 0) common++;
        }
        return common;
    }

    private static int matchingPositions(String guess, String secret) {
        int placed = 0;
        for (int i = 0; i < Math.min(guess.length(), secret.length()); i++) {
            if (guess.charAt(i) == secret.charAt(i)) placed++;
        }
        return placed;
    }

    private static void playRound(List<String> possible) throws IOException {
        while (true) {
            String guess = possible.remove(0);
            System.out.println("GUESS " + guess);
            System.out.flush(); // a buffered writer would otherwise keep it from the referee
            String[] result = INPUT.readLine().split(" "); // RESULT x y correct
            if (result[3].equals("1")) return;
            int common = Integer.parseInt(result[1]);
            int placed = Integer.parseInt(result[2]);
            possible.removeIf(it -> lettersInCommon(guess, it) != common || matchingPositions(guess, it) != placed);
        }
    }

    public static void main(String[] arguments) throws IOException {
        List<String> words = new ArrayList<>();
        for (String line = INPUT.readLine(); line != null; line = INPUT.readLine()) {
            String[] fields = line.split(" ");
            if (fields[0].equals("DICT")) {
                for (int left = Integer.parseInt(fields[1]); left > 0; left--) words.add(INPUT.readLine());
            } else if (fields[0].equals("ROUND")) {
                playRound(new ArrayList<>(words));
            }
        }
    }
}
