//! The same small programs in each secondary language. All play the game whose only word is `only`.

pub struct Programs {
    pub extension: &'static str,
    pub winner: &'static str,
    /// A main file, and the module that it needs to read its input and to win.
    pub several: [(&'static str, &'static str); 2],
    pub broken: &'static str,
    /// It crashes on its second line, with `boom` in the cause.
    pub crash: &'static str,
    pub hog: &'static str,
    /// It leaves its guess in a buffer, and reads on.
    pub unflushed: &'static str,
    /// A part of the hint for that.
    pub hint: &'static str,
    /// It reads all its input, and moves only when a timer goes off a second later. Lua has no timers.
    pub patient: Option<&'static str>,
}

pub const KOTLIN: Programs = Programs {
    extension: "kt",
    winner: "fun main() {\n println(\"GUESS only\")\n}\n",
    several: [
        ("Solver.kt", "package game\nfun main() { println(move()) }"),
        ("Moves.kt", "package game\nfun move(): String { readLine(); return \"GUESS only\" }"),
    ],
    broken: "fun main( {",
    crash: "fun main() {\n error(\"boom\")\n}",
    hog: "fun main() { val all = ArrayList<IntArray>(); while (true) all.add(IntArray(1 shl 18) { 1 }) }",
    unflushed: "fun main() { val out = java.io.PrintWriter(System.out); out.println(\"GUESS \" + \"ONLY\".map { it + 32 }.joinToString(\"\")); while (readLine() != null) {} }",
    hint: "flush()",
    patient: Some(
        "fun main() { Thread { Thread.sleep(1000); println(\"GUESS only\") }.start(); while (readLine() != null) {} }",
    ),
};

pub const CSHARP: Programs = Programs {
    extension: "cs",
    winner: "class A {\n static void Main() { System.Console.WriteLine(\"GUESS only\"); }\n}\n",
    several: [
        ("Program.cs", "class Program { static void Main() { System.Console.WriteLine(Moves.First()); } }"),
        (
            "Moves.cs",
            "class Moves { public static string First() { System.Console.ReadLine(); return \"GUESS only\"; } }",
        ),
    ],
    broken: "class A { static void Main( }",
    crash: "class A { static void Main() {\n throw new System.Exception(\"boom\");\n} }",
    hog: "class A { static void Main() { var all = new System.Collections.Generic.List<string>(); for (;;) all.Add(new string('a', 1 << 20)); } }",
    unflushed: "using System; class A { static void Main() { var o = new System.IO.StreamWriter(Console.OpenStandardOutput()); o.WriteLine(\"GUESS \" + \"ONLY\".ToLower()); while (Console.ReadLine() != null) {} GC.KeepAlive(o); } }",
    hint: "Flush()",
    patient: Some(
        "using System; class A { static void Main() { var t = new System.Threading.Timer(_ => Console.WriteLine(\"GUESS only\"), null, 1000, -1); while (Console.ReadLine() != null) {} GC.KeepAlive(t); } }",
    ),
};

pub const HASKELL: Programs = Programs {
    extension: "hs",
    winner: "main :: IO ()\nmain = putStrLn \"GUESS only\"\n",
    several: [
        ("solver.hs", "import Game.Moves\nmain = first"),
        ("Game/Moves.hs", "module Game.Moves where\nfirst = getLine >> putStrLn \"GUESS only\""),
    ],
    broken: "main = (",
    crash: "main :: IO ()\nmain = error \"boom\"",
    hog: "main = let all = [1 .. 10 ^ 10] :: [Integer] in print (sum all * toInteger (length (reverse all)))",
    unflushed: "main = putStrLn \"GUESS only\" >> getContents >>= print . length",
    hint: "hFlush",
    patient: Some(
        "import Control.Concurrent\nimport System.IO\n\
         main = forkIO (threadDelay 1000000 >> putStrLn \"GUESS only\" >> hFlush stdout) >> getContents >>= \\it -> length it `seq` return ()",
    ),
};

pub const OCAML: Programs = Programs {
    extension: "ml",
    winner: "let () =\n print_endline \"GUESS only\"\n",
    several: [
        ("solver.ml", "let () = print_endline (Moves.first ())"),
        (
            "moves.ml",
            "let first () = ignore (read_line ()); Str.global_replace (Str.regexp \"-\") \" \" \"GUESS-only\"",
        ),
    ],
    broken: "let () = (",
    crash: "let () =\n if Sys.argv <> [||] then failwith \"boom\"; print_newline ()",
    hog: "let rec grow all = grow (String.make 1000000 'a' :: all)\nlet () = grow []",
    unflushed: "let () = Printf.printf \"GUESS %s\\n\" \"only\"; while true do ignore (input_line stdin) done",
    hint: "%!",
    patient: Some(
        "let () = Sys.set_signal Sys.sigalrm (Sys.Signal_handle (fun _ -> print_endline \"GUESS only\"));\n\
         ignore (Unix.alarm 1); try while true do ignore (input_line stdin) done with End_of_file -> ()",
    ),
};

pub const RUBY: Programs = Programs {
    extension: "rb",
    winner: "word = 'only'\nputs \"GUESS #{word}\"\n",
    several: [
        ("solver.rb", "require_relative 'lib/moves'\nputs first"),
        ("lib/moves.rb", "def first\n gets\n 'GUESS only'\nend"),
    ],
    broken: "def (",
    crash: "def play\n raise 'boom'\nend\nplay",
    hog: "all = []\nloop { all << 'a' * 1_000_000 }",
    unflushed: "puts 'GUESS ' + 'only'\nnil while gets",
    hint: "$stdout.sync",
    patient: Some("Thread.new { sleep 1; puts 'GUESS only'; $stdout.flush }\nnil while gets"),
};

pub const PHP: Programs = Programs {
    extension: "php",
    // The warning must not be taken for a move.
    winner: "<?php\necho $unset, \"GUESS only\\n\";\n",
    several: [
        ("solver.php", "<?php require 'moves.php'; echo first();"),
        (
            "moves.php",
            "<?php function first() { $line = fgets(STDIN); return ctype_alpha($line[0]) ? \"GUESS only\\n\" : ''; }",
        ),
    ],
    broken: "<?php function (",
    crash: "<?php\nthrow new Exception('boom');",
    hog: "<?php for (;;) $all[] = str_repeat('a', 1000000);",
    unflushed: "<?php ob_start(); echo 'GUESS ', 'only', \"\\n\"; while (fgets(STDIN));",
    hint: "ob_flush()",
    patient: Some(
        "<?php do { $in = [STDIN]; $none = null; } while (stream_select($in, $none, $none, 1) && fgets(STDIN)); echo \"GUESS only\\n\";",
    ),
};

pub const PERL: Programs = Programs {
    extension: "pl",
    winner: "use strict;\nprint \"GUESS only\\n\";\n",
    several: [
        ("solver.pl", "use Game::Moves;\nprint Game::Moves::first();"),
        ("Game/Moves.pm", "package Game::Moves; sub first { <STDIN>; \"GUESS only\\n\" } 1;"),
    ],
    broken: "print (1 +;",
    crash: "<STDIN>;\ndie 'boom';",
    hog: "push @all, 'a' x 1000000 while 1;",
    unflushed: "$word = 'only'; print \"GUESS $word\\n\"; 1 while <STDIN>;",
    hint: "$| = 1",
    patient: Some("$| = 1; $SIG{ALRM} = sub { print \"GUESS only\\n\" }; alarm 1; 1 while <STDIN>;"),
};

pub const LUA: Programs = Programs {
    extension: "lua",
    winner: "local word = 'only'\nprint('GUESS ' .. word)\n",
    several: [
        ("solver.lua", "print(require('game.moves').first())"),
        ("game/moves.lua", "return { first = function() io.read() return 'GUESS only' end }"),
    ],
    broken: "function (",
    crash: "io.read()\nerror('boom')",
    hog: "local all = {} while true do all[#all + 1] = string.rep('a', 1000000) .. #all end",
    unflushed: "io.write('GUESS only\\n') while io.read() do end",
    hint: "io.flush()",
    patient: None,
};

pub const TYPESCRIPT: Programs = Programs {
    extension: "ts",
    winner: "const word: string = await Promise.resolve('only');\nconsole.log(`GUESS ${word}`);\nexport {};\n",
    several: [
        ("solver.ts", "import { first } from './moves';\nconsole.log(first());"),
        (
            "moves.ts",
            "import * as fs from 'fs';\nexport function first(): string { fs.readSync(0, Buffer.alloc(1)); return 'GUESS only'; }",
        ),
    ],
    broken: "const word: = (",
    crash: "interface Unused { field: number }\nthrow new Error('boom');",
    hog: "const all: Uint8Array[] = []; for (;;) all.push(Buffer.alloc(1 << 20, 1));",
    // Node has no buffer. Its usual mistake is to wait for the end of the input.
    unflushed: "const all: string = require('fs').readFileSync(0, 'utf8');",
    hint: "console.log",
    patient: Some("process.stdin.resume(); setTimeout((): void => console.log('GUESS only'), 1000);"),
};
