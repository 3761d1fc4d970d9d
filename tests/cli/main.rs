//! The command line, as users run it.

mod books;
mod engines;
mod folders;
mod measuring;
mod positions;
mod rules_files;
mod support;
