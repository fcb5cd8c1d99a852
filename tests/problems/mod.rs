//! Other people's problems: interactors and packages.

mod cms;
mod export;
mod for_students;
mod interactor;
mod judge_pitfalls;
mod own_game;
mod package_generators;
mod package_kattis;
mod package_languages;
mod package_layouts;
mod package_polygon;
mod package_scoring;
mod testing_tools;
mod trial;
mod verify;
