//! Micro-benchmarks, at each of the three widths of bit set: `cargo bench`.

use divan::counter::ItemsCount;
use divan::{Bencher, black_box};
use pawnbroker_engine::{Game, Limits, Position, Rules, Searcher, Weights};
use pawnbroker_selfplay::Bench;

const GAMES: [&str; 3] = ["chess", "grand", "napoleonic"];

fn main() {
    divan::main();
}

fn middlegame(game: &str) -> Position {
    let rules = Rules::load(game).expect("it is built in");
    Bench::run(&Weights::derived(&rules), 1).positions.pop().expect("there are a dozen")
}

#[divan::bench(args = GAMES)]
fn count_moves(bencher: Bencher, game: &str) {
    let position = middlegame(game);
    bencher.counter(ItemsCount::new(position.perft(3))).bench_local(|| black_box(&position).perft(3));
}

#[divan::bench(args = GAMES)]
fn list_moves(bencher: Bencher, game: &str) {
    let position = middlegame(game);
    bencher.counter(ItemsCount::new(position.perft(3))).bench_local(|| black_box(&position).perft_listing(3));
}

/// One move of self-play, on cleared tables.
#[divan::bench(args = GAMES)]
fn search(bencher: Bencher, game: &str) {
    let (game, limits) = (Game::new(middlegame(game)), Limits::nodes(2000));
    let mut searcher = Searcher::for_budget(game.position().rules(), 2000);
    bencher.counter(ItemsCount::new(searcher.search(&game, &limits).nodes)).bench_local(|| {
        searcher.forget();
        searcher.search(&game, &limits)
    });
}

#[divan::bench(args = GAMES)]
fn clear_between_games(bencher: Bencher, game: &str) {
    let mut searcher = Searcher::for_budget(middlegame(game).rules(), 2000);
    bencher.bench_local(|| searcher.forget());
}

#[divan::bench(args = GAMES)]
fn write_fen(bencher: Bencher, game: &str) {
    let position = middlegame(game);
    bencher.bench_local(|| black_box(&position).fen());
}

#[divan::bench(args = GAMES)]
fn read_fen(bencher: Bencher, game: &str) {
    let (rules, fen) = (middlegame(game).rules().clone(), middlegame(game).fen());
    bencher.bench_local(|| Position::from_fen(&rules, black_box(&fen)));
}
