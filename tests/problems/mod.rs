//! Other people's problems: interactors and packages.

mod export;
mod interactor;
mod own_game;
mod package_kattis;
mod package_polygon;
mod package_scoring;
mod verify;
