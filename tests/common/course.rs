//! A class of 44 untidy students, as each course system hands it to a teacher. All but the last have a solver worth 100.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

/// One quick case, on which the textbook solver scores 100.
pub const GAME: &str = "--game word --words host,double,our,book,books --rounds 3 --cases 1 --seed 7 --time-limit 10s";

pub const SIZE: usize = 44;

pub const SOLVER: &str = include_str!("../../samples/c/word.c");
/// What an IDE puts in a new project.
pub const HELLO: &str = "#include <stdio.h>\nint main(void) { puts(\"Hello, World!\"); }\n";
/// Speaks the protocol, and gives up every round.
pub const PASSER: &str = "#include <stdio.h>\n#include <string.h>\nint main(void) { char line[99];
    while (fgets(line, 99, stdin)) if (!strncmp(line, \"ROUND \", 6)) { puts(\"PASS\"); fflush(stdout); } }\n";

pub type Files = Vec<(String, Vec<u8>)>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum System {
    Canvas,
    Moodle,
    Blackboard,
}

pub const SYSTEMS: [System; 3] = [System::Canvas, System::Moodle, System::Blackboard];

pub struct Student {
    /// From 1.
    pub number: usize,
    pub first_name: String,
    pub last_name: String,
    /// Only Canvas says so.
    pub is_late: bool,
    /// A worse attempt, or no files.
    pub earlier: Files,
    pub files: Files,
    /// The file that should be started.
    pub entry: Option<&'static str>,
    pub score: f64,
}

impl System {
    /// As `--from` takes it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The zip, as it is downloaded.
    pub fn download(self, students: &[Student]) -> Vec<u8> {
        zipped(&self.files(students))
    }

    pub fn files(self, students: &[Student]) -> Files {
        let files_of = |student| match self {
            Self::Canvas => in_canvas(student),
            Self::Moodle => in_moodle(student),
            Self::Blackboard => in_blackboard(student),
        };
        students.iter().flat_map(files_of).collect()
    }
}

impl Student {
    pub fn new(number: usize, files: Files) -> Self {
        let (first_name, last_name) = match number {
            1 => ("Ünïcödé", "Ñamé".into()),
            2 => ("学生", "例".into()),
            3 => ("Студент", "Пример".into()),
            4 => ("طالب", "مثال".into()),
            5 => ("Hyphen-Ated", "O'Placeholder Jr.".into()),
            6 | 7 => ("Same", "Name".into()),
            _ => ("Student", format!("No{number:02}")),
        };
        let (first_name, is_late) = (first_name.into(), number.is_multiple_of(10));
        Self { number, first_name, last_name, is_late, earlier: Vec::new(), files, entry: None, score: 100.0 }
    }

    pub fn full_name(&self) -> String {
        format!("{} {}", self.first_name, self.last_name)
    }

    /// Canvas's `ID`, the number in Moodle's `Identifier`, or Blackboard's `Username`.
    pub fn id(&self, system: System) -> String {
        match system {
            System::Canvas => (7000 + self.number).to_string(),
            System::Moodle => (510_000 + self.number).to_string(),
            System::Blackboard => format!("user_{:02}", self.number),
        }
    }

    /// The name that its uploads carry.
    pub fn name_in(&self, system: System) -> String {
        let letters = |name: &str| name.to_lowercase().chars().filter(|it| it.is_alphanumeric()).collect::<String>();
        if system == System::Canvas { letters(&self.last_name) + &letters(&self.first_name) } else { self.full_name() }
    }
}

pub fn students() -> Vec<Student> {
    let mut students: Vec<_> = (1..SIZE).map(with_solver).collect();
    students.push(Student { score: 0.0, ..Student::new(SIZE, files(&[("report.pdf", "%PDF-1.7")])) });
    students
}

fn with_solver(number: usize) -> Student {
    // A program in three files, and one that needs a data file.
    let main = "#include \"play.h\"\nint main(void) { return play(); }\n";
    let (header, library) =
        ("int play(void);\n", &*format!("#include \"play.h\"\n{}", SOLVER.replace("int main(", "int play(")));
    let opener = "#include <stdio.h>\n#include \"play.h\"\nint main(void) { return fopen(\"openers.txt\", \"r\") ? play() : 1; }\n";
    let parts = |main| files(&[("main.c", main), ("play.h", header), ("play.c", library)]);
    let packed = |name: &str, bytes| vec![(name.to_owned(), bytes)];
    let project = files(&[
        ("hw1/Makefile", "word: src/*.c\n\tcc -Iinclude -o word src/*.c\n"),
        ("hw1/include/play.h", header),
        ("hw1/src/main.c", main),
        ("hw1/src/play.c", library),
        ("hw1/tests/test_play.c", "#include <no_such_framework.h>\nint main(void) {}\n"),
        ("hw1/build/CMakeCache.txt", ""),
        ("hw1/build/CMakeFiles/CompilerId.c", HELLO),
        ("__MACOSX/hw1/src/._main.c", "\0\x05\x16\x07"),
    ]);
    let (earlier, latest, entry) = match number % 11 {
        0 => (vec![], files(&[("word.c", SOLVER)]), "word.c"),
        1 => (vec![], files(&[("my_word.c", SOLVER), ("My report.pdf", "%PDF-1.7"), ("README.txt", "")]), "my_word.c"),
        2 => (vec![], parts(main), "main.c"),
        3 => (vec![], packed("hw1.zip", zipped(&project)), "hw1/src/main.c"),
        4 => (vec![], packed("hw1.tar.gz", tarred(&parts(main))), "main.c"),
        5 => (files(&[("word.c", PASSER)]), files(&[("word.c", SOLVER)]), "word.c"),
        6 => (vec![], files(&[("main.c", HELLO), ("word.c", SOLVER)]), "word.c"),
        7 => (vec![], [parts(opener), files(&[("openers.txt", "host\n")])].concat(), "main.c"),
        8 => (
            parts(PASSER),
            [parts(main), files(&[("play copy.c", library), ("scratch.c", "int (")])].concat(),
            "main.c",
        ),
        9 => (vec![], files(&[("решение.c", SOLVER), ("plot.py", "import no_such_library\n")]), "решение.c"),
        _ => (vec![], packed("final.zip", zipped(&packed("hw1.zip", zipped(&files(&[("word.c", SOLVER)]))))), "word.c"),
    };
    Student { earlier, entry: Some(entry), ..Student::new(number, latest) }
}

/// A download holds the latest attempt, in which a name that was used before has a number.
fn in_canvas(student: &Student) -> Files {
    let (name, id) = (student.name_in(System::Canvas), student.id(System::Canvas));
    let late = if student.is_late { "_LATE" } else { "" };
    let named = |(place, (file, bytes)): (usize, &(String, Vec<u8>))| {
        let is_again = student.earlier.iter().any(|(earlier, _)| earlier == file);
        let file = if is_again { file.replace('.', "-1.") } else { file.clone() };
        (format!("{name}{late}_{id}_{}_{file}", 900_000 + 100 * student.number + place), bytes.clone())
    };
    student.files.iter().enumerate().map(named).collect()
}

fn in_moodle(student: &Student) -> Files {
    let start = format!("{}_{}_assignsubmission", student.full_name(), student.id(System::Moodle));
    let uploads = student.files.iter().map(|(file, bytes)| (format!("{start}_file/{file}"), bytes.clone()));
    let comment = (format!("{start}_onlinetext/onlinetext.html"), b"<p>Sorry, it is late.</p>".to_vec());
    uploads.chain(student.is_late.then_some(comment)).collect()
}

/// A download holds every attempt, each with a receipt.
fn in_blackboard(student: &Student) -> Files {
    let (name, user) = (student.full_name(), student.id(System::Blackboard));
    let mut all = Vec::new();
    for (time, files) in [("2031-09-30-23-59-01", &student.earlier), ("2031-10-01-08-00-00", &student.files)] {
        let start = format!("HW_1 Words_{user}_attempt_{time}");
        let mut receipt = format!("Name: {name} ({user})\r\nAssignment: HW_1 Words\r\n\r\nFiles:\r\n");
        for (file, bytes) in files {
            receipt += &format!("\tOriginal filename: {file}\r\n\tFilename: {start}_{file}\r\n\r\n");
            all.push((format!("{start}_{file}"), bytes.clone()));
        }
        all.extend((!files.is_empty()).then(|| (format!("{start}.txt"), receipt.into_bytes())));
    }
    all
}

pub fn files(texts: &[(&str, &str)]) -> Files {
    texts.iter().map(|&(name, text)| (name.into(), text.into())).collect()
}

pub fn zipped(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn tarred(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        tar.append_data(&mut header, name, bytes.as_slice()).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}
