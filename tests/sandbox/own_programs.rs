//! A submission that is built from sources cannot run a native program that it brings along.
#![cfg(target_os = "linux")]

use crate::common::layers::{has_landlock, layers};
use crate::common::sources::WINNER_IN_C;
use crate::common::{Workdir, has_tool};

/// Writes the program to the scratch folder as `copy`. It comes reversed, so that nothing can recognise it earlier.
const UNPACK: &str = "import os, re, time
file = os.open('copy', os.O_WRONLY | os.O_CREAT, 0o755)
os.write(file, open(os.path.dirname(__file__) + '/reversed.dat', 'rb').read()[::-1])
os.close(file)
loader = re.search(r'/\\S*/ld-\\S*', open('/proc/self/maps').read())[0]
";

fn workdir_with_rider() -> Workdir {
    let workdir = Workdir::with_program("winner", WINNER_IN_C);
    let mut program = std::fs::read(workdir.path("winner")).unwrap();
    workdir.executable("solver/plain.dat", "");
    workdir.write("solver/plain.dat", &program);
    program.reverse();
    workdir.write("solver/reversed.dat", program);
    workdir
}

#[test]
fn a_program_that_is_unpacked_in_the_scratch_folder_earns_nothing() {
    if !has_tool("python3") {
        return;
    }
    let workdir = workdir_with_rider();
    for way in ["os.execv('./copy', ['copy'])", "os.execv(loader, [loader, './copy'])"] {
        workdir.write("solver/main.py", format!("{UNPACK}{way}"));
        workdir.play(&["solver"]).has_verdict("AC");
        for layer in layers() {
            workdir.play_in(layer, &["solver"]).has_verdict("RTE").says("native program");
        }
    }
    // These remove the file, so that it is not there at the end.
    let removed = "file = os.open('copy', os.O_RDONLY)\nos.remove('copy')\n";
    workdir.write("solver/main.py", format!("{UNPACK}{removed}os.execv(f'/proc/self/fd/{{file}}', ['copy'])"));
    for layer in layers().filter(|layer| has_landlock(layer)) {
        workdir.play_in(layer, &["solver"]).has_verdict("RTE").says("Permission denied");
    }
    let mapped = "import mmap\ncode = mmap.mmap(file, 0, prot=mmap.PROT_READ | mmap.PROT_EXEC)\ntime.sleep(60)";
    workdir.write("solver/main.py", format!("{UNPACK}{removed}{mapped}"));
    for layer in layers() {
        workdir.play_in(layer, &["solver"]).has_verdict("RTE").says("native program");
    }
}

#[test]
fn a_program_that_only_lies_beside_the_sources_costs_nothing_and_cannot_be_run() {
    if !has_tool("python3") {
        return;
    }
    let workdir = workdir_with_rider();
    for (source, verdict) in [
        ("print('GUESS only')", "AC"),
        ("import os\nos.execv('./plain.dat', ['plain'])", "RTE"),
        ("import os\nos.execv(os.path.dirname(__file__) + '/plain.dat', ['plain'])", "RTE"),
    ] {
        workdir.write("solver/main.py", source);
        for layer in layers() {
            workdir.play_in(layer, &["--main", "main.py", "solver"]).has_verdict(verdict);
        }
    }
}
