//! Other people's problems: interactors and packages.

mod export;
mod for_students;
mod interactor;
mod own_game;
mod package_generators;
mod package_kattis;
mod package_languages;
mod package_layouts;
mod package_polygon;
mod package_scoring;
mod trial;
mod verify;
