import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Plays 24: joins any two terms by any operator until one term is left. */
class TwentyFourSolver {
    private static final List<String> RANKS = List.of("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K");

    /** An expression and its exact value, top / bottom. */
    private static final class Term {
        final long top;
        final long bottom;
        final String text;

        Term(long top, long bottom, String text) {
            this.top = top;
            this.bottom = bottom;
            this.text = text;
        }
    }

    private static List<Term> joined(Term a, Term b) {
        List<Term> terms = new ArrayList<>();
        terms.add(new Term(a.top * b.bottom + b.top * a.bottom, a.bottom * b.bottom, text(a, '+', b)));
        terms.add(new Term(a.top * b.bottom - b.top * a.bottom, a.bottom * b.bottom, text(a, '-', b)));
        terms.add(new Term(a.top * b.top, a.bottom * b.bottom, text(a, '*', b)));
        if (b.top != 0) terms.add(new Term(a.top * b.bottom, a.bottom * b.top, text(a, '/', b)));
        return terms;
    }

    private static String text(Term a, char sign, Term b) {
        return "(" + a.text + sign + b.text + ")";
    }

    private static void search(List<Term> terms, long target, Set<String> solutions) {
        Term first = terms.get(0);
        if (terms.size() == 1 && first.top == target * first.bottom) solutions.add(first.text);
        for (int left = 0; left < terms.size(); left++) {
            for (int right = 0; right < terms.size(); right++) {
                if (left == right) continue;
                for (Term term : joined(terms.get(left), terms.get(right))) {
                    List<Term> rest = new ArrayList<>(terms);
                    rest.set(left, term);
                    rest.remove(right);
                    search(rest, target, solutions);
                }
            }
        }
    }

    private static void playRound(List<String> cards, long target, boolean oneIsEnough) {
        List<Term> hand = new ArrayList<>();
        for (String card : cards) {
            int value = RANKS.indexOf(card.substring(0, card.length() - 1)) + 1;
            hand.add(new Term(value, 1, Integer.toString(value)));
        }
        Set<String> solutions = new TreeSet<>();
        search(hand, target, solutions);
        // A repeat costs nothing, and moves need not wait for their answers; main skips the RESULT lines.
        for (String solution : solutions) {
            System.out.println("GUESS " + solution);
            if (oneIsEnough) return;
        }
        System.out.println("PASS");
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        long target = 24;
        boolean oneIsEnough = false;
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            List<String> fields = List.of(line.split(" "));
            if (fields.get(0).equals("RULES")) {
                target = Long.parseLong(fields.get(1));
                oneIsEnough = fields.get(2).equals("one");
            } else if (fields.get(0).equals("HAND")) {
                playRound(fields.subList(2, fields.size()), target, oneIsEnough);
            }
        }
    }
}
