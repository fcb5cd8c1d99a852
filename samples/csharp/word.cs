// Plays the word game by the textbook: always guess the first word that is still possible.
using System;
using System.Collections.Generic;

class WordSolver
{
    static int LettersInCommon(string guess, string secret)
    {
        var unused = new int[26];
        int common = 0;
        foreach (char letter in guess) unused[letter - 'a']++;
        foreach (char letter in secret)
        {
            if (unused[letter - 'a']-- > 0) common++;
        }
        return common;
    }

    static int MatchingPositions(string guess, string secret)
    {
        int placed = 0;
        for (int i = 0; i < Math.Min(guess.Length, secret.Length); i++)
        {
            if (guess[i] == secret[i]) placed++;
        }
        return placed;
    }

    static void PlayRound(List<string> possible)
    {
        while (true)
        {
            string guess = possible[0];
            possible.RemoveAt(0);
            Console.WriteLine("GUESS " + guess);
            Console.Out.Flush(); // a buffered writer would otherwise keep it from the referee
            string[] result = Console.ReadLine().Split(' '); // RESULT x y correct
            if (result[3] == "1") return;
            int common = int.Parse(result[1]);
            int placed = int.Parse(result[2]);
            possible.RemoveAll(it => LettersInCommon(guess, it) != common || MatchingPositions(guess, it) != placed);
        }
    }

    static void Main()
    {
        var words = new List<string>();
        for (string line = Console.ReadLine(); line != null; line = Console.ReadLine())
        {
            string[] fields = line.Split(' ');
            if (fields[0] == "DICT")
            {
                for (int left = int.Parse(fields[1]); left > 0; left--) words.Add(Console.ReadLine());
            }
            else if (fields[0] == "ROUND")
            {
                PlayRound(new List<string>(words));
            }
        }
    }
}
