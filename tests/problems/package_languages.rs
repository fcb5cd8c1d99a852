//! A package's programs are built and run as its judge would.

use crate::common::package::{LEGACY, c_solver, kattis};
use crate::common::{Ran, Workdir, has_tool};

fn package() -> Workdir {
    kattis(LEGACY, &[("secret/1.in", "a")])
}

#[test]
fn c_and_cpp_get_the_judges_flags_unless_the_user_gives_a_command() {
    let workdir = package();
    workdir.write("mine.c", c_solver("\n#ifndef ONLINE_JUDGE\nabort();\n#endif\n"));
    workdir.write("mine.cpp", c_solver("\n#if !defined ONLINE_JUDGE || __cplusplus <= 202002L\nabort();\n#endif\n"));
    workdir.run("--problem p mine.c").exits(0);
    workdir.run("--problem p mine.cpp").exits(0);
    workdir.write("own.toml", "[c]\nbuild = 'gcc -o {out}/program {sources}'");
    workdir.run("--problem p --languages own.toml mine.c").exits(1);
}

#[test]
fn python_is_pypy_where_that_is_installed() {
    if !has_tool("python3") {
        return;
    }
    let workdir = package();
    let ask = workdir.program("python3").args(["-c", "import sys; print(sys.executable)"]).output().unwrap();
    let python = Ran::from(ask).stdout.trim().to_owned();
    workdir.script("bin/python3", &format!("exec '{python}' \"$@\""));
    let run = |options: &str| {
        let mut command = workdir.command(&format!("--problem p {options} mine.py"));
        Ran::from(command.env("PATH", workdir.path("bin")).output().unwrap())
    };
    workdir.write("mine.py", "while True: pass");
    assert!(run("--time-limit 0.2").exits(1).stdout.contains("Kattis runs Python with PyPy"));
    workdir.script("bin/pypy3", "read word; echo $word");
    run("").exits(0);
    workdir.write("own.toml", "[python]\nrun = 'python3 -B {main}'");
    assert!(!run("--time-limit 0.2 --languages own.toml").exits(1).stdout.contains("PyPy"));
}

#[test]
fn an_included_helper_with_a_main_function_is_not_the_driver() {
    let workdir = package();
    let helper = "int helper(void) { return 0; }\n#ifdef SELF_TEST\nint main(void) { return 1; }\n#endif\n";
    workdir.write("p/include/c/helper.c", helper);
    workdir.write("mine.c", c_solver("int helper(void); helper();"));
    workdir.run("--problem p mine.c").exits(0);
}
