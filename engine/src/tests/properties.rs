//! What must hold in every position along random games.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::naive::Naive;
use super::random::{random_oddity, random_rules, random_tradition, with_random_network};
use crate::bits::Bits;
use crate::cpu::Cpu;
use crate::definition::spec::Goal;
use crate::eval::{Compiled, Evaluator, Scorer, Weights, Workspace, score_of};
use crate::moves::{Action, Move};
use crate::position::{Position, State};
use crate::rules::Rules;
use crate::setup::Setup;
use crate::width::{Width, at_width};

fn names(position: &Position, moves: &[Move]) -> Vec<String> {
    let name = |&mv: &Move| match mv.action() {
        Action::Castle => {
            let plain = position.rules().shape().name(mv.from()) + &position.rules().shape().name(mv.to());
            format!("castle{}", if mv.gated().is_some() { position.coordinates(mv) } else { plain })
        }
        _ => position.coordinates(mv),
    };
    let mut names: Vec<String> = moves.iter().map(name).collect();
    names.sort_unstable();
    names
}

/// The staged generators and the legality test agree with the full list; returns the king-safe moves.
fn check_stages<B: Bits>(state: &State<B>, earlier: &[Move]) -> Vec<Move> {
    let State { board, tables } = state;
    let threats = board.threats(tables);
    let (mut all, mut noisy, mut quiet) = (Vec::new(), Vec::new(), Vec::new());
    board.generate::<true, true>(tables, &threats, &mut all);
    board.generate::<true, false>(tables, &threats, &mut noisy);
    board.generate::<false, true>(tables, &threats, &mut quiet);
    assert!(noisy.iter().all(|&mv| board.is_noisy(mv)) && !quiet.iter().any(|&mv| board.is_noisy(mv)));
    noisy.extend(quiet);
    noisy.sort_unstable();
    all.sort_unstable();
    assert_eq!(noisy, all);
    for &mv in all.iter().chain(earlier) {
        assert_eq!(board.allows(tables, &threats, mv), all.contains(&mv), "{mv:?}");
    }
    let spec = &tables.definition.spec;
    let has_other_urgency = spec.must_capture || spec.bikjang || spec.explosions.is_some();
    assert!(threats.in_check == board.is_in_check(tables) || threats.in_check && has_other_urgency);
    all
}

fn check_make<B: Bits>(state: &State<B>, weights: &Compiled, moves: &[Move], [kept, fresh]: &mut [Workspace; 2]) {
    let (mut board, tables) = ((*state.board).clone(), &*state.tables);
    let (mut following, mut afresh) = (Scorer::new(tables, weights, kept), Scorer::new(tables, weights, fresh));
    following.start(&board);
    for &mv in moves {
        let undo = board.make(tables, mv);
        if !board.has_lost_king(tables) {
            following.push(&board, &undo.changes);
            afresh.start(&board);
            assert!(following.has_the_sums_of(&afresh), "{mv:?}");
            if mv == moves[0] {
                let mut uncached = Workspace::new();
                let mut uncached = Scorer::new(tables, weights, &mut uncached);
                uncached.start(&board);
                assert_eq!(following.score(&board), uncached.score(&board));
            }
            following.pop();
        }
        board.unmake(tables, mv, &undo);
        assert!(board == *state.board, "unmaking {mv:?} changed the board");
    }
}

fn check_notation(position: &Position, moves: &[Move], random: &mut Random) {
    let read = Position::from_fen(position.rules(), &position.fen()).unwrap();
    assert_eq!((read.fen(), read.key()), (position.fen(), position.key()));
    assert_eq!(names(&read, &read.legal_moves()), names(position, moves));
    for &mv in moves.sample(random, 6) {
        for text in [position.san(mv), position.coordinates(mv)] {
            assert_eq!(position.parse_move(&text).unwrap(), mv, "{text} in {position:?}");
        }
    }
}

fn check_game(start: &Position, plies: usize, random: &mut Random) {
    let (rules, mut position) = (start.rules(), start.clone());
    let weights = Compiled::new(&with_random_network(&Weights::usual(rules), plies as u64));
    let mut workspaces = [Workspace::new(), Workspace::new()];
    let checkmate = rules.definition.spec.goal == Goal::Checkmate;
    let mut naive = Naive::new(&rules.definition, position.to_setup());
    let described = toml::to_string(rules).unwrap();
    let mut earlier = Vec::new();
    for ply in 0..plies {
        let context = format!("{position:?}\n{described}");
        let (moves, expected) = (position.legal_moves(), naive.moves(checkmate));
        assert_eq!(names(&position, &moves), expected.iter().map(|mv| mv.0.clone()).collect::<Vec<_>>(), "{context}");
        // A FEN does not say that passing has ended a game.
        if !moves.is_empty() || position.to_setup().tally.passes == 0 {
            check_notation(&position, &moves, random);
        }
        if moves.is_empty() {
            return;
        }
        let safe = at_width!(&position.state, |state| check_stages(state, &earlier));
        // The search keeps the king safe in games without check too.
        if !checkmate && (rules.shape().frame() < 100 || ply % 16 == 0) && !naive.is_checked(!position.turn()) {
            assert_eq!(
                names(&position, &safe),
                naive.moves(true).into_iter().map(|mv| mv.0).collect::<Vec<_>>(),
                "{context}"
            );
        }
        at_width!(&position.state, |state| check_make(state, &weights, &moves, &mut workspaces));
        earlier.truncate(200);
        earlier.splice(0..0, moves.iter().copied());
        // Unusual moves are favoured, or random play would seldom reach them.
        let pool = if safe.is_empty() || random.random_ratio(1, 50) { &moves } else { &safe };
        let weight = |&mv: &Move| {
            if mv.action() == Action::Drop {
                1
            } else if mv.is_simple() {
                3
            } else {
                15
            }
        };
        let mv = *pool.choose_weighted(random, weight).unwrap();
        let name = names(&position, &[mv]).remove(0);
        naive = expected.into_iter().find(|mv| mv.0 == name).unwrap().1;
        position.play(mv);
        assert_eq!(
            Setup { passer: None, ..position.to_setup() },
            Setup { passer: None, ..naive.setup.clone() },
            "after {name} in {context}"
        );
    }
}

#[test]
fn every_built_in_game_agrees_with_the_naive_generator() {
    let mut random = Random::seed_from_u64(1);
    for name in Rules::builtin_names() {
        check_game(&Rules::load(name).unwrap().start(), 160, &mut random);
    }
}

#[test]
fn the_special_positions_of_the_perft_table_agree_too() {
    let mut random = Random::seed_from_u64(2);
    let rows =
        include_str!("../../tests/data/perft.tsv").lines().skip(16).map(|row| row.split('\t').collect::<Vec<_>>());
    for row in rows.filter(|row| row[2] != "1" && row[1].split(' ').nth(3) == Some("-")) {
        check_game(&Position::from_fen(&Rules::load(row[0]).unwrap(), row[1]).unwrap(), 16, &mut random);
    }
}

#[test]
fn random_rules_agree_with_the_naive_generator() {
    let mut random = Random::seed_from_u64(3);
    for game in 0..240 {
        let rules = random_rules(&mut random, if game % 8 == 0 { 17 } else { 8 });
        check_game(&rules.start(), 40, &mut random);
    }
}

#[test]
fn random_rules_of_other_traditions_agree_with_the_naive_generator() {
    let mut random = Random::seed_from_u64(7);
    for _ in 0..300 {
        let rules = random_tradition(&mut random);
        check_game(&rules.start(), 50, &mut random);
    }
}

#[test]
fn random_rules_with_strikes_explosions_and_passing_agree_with_the_naive_generator() {
    let mut random = Random::seed_from_u64(8);
    for _ in 0..200 {
        let rules = random_oddity(&mut random);
        check_game(&rules.start(), 40, &mut random);
    }
}

#[test]
fn a_small_game_is_the_same_at_every_width() {
    let mut random = Random::seed_from_u64(4);
    let games = (0..25)
        .map(|_| random_rules(&mut random, 8))
        .chain(["chess", "crazyhouse"].map(|name| Rules::load(name).unwrap()));
    for rules in games {
        let measure = |width| {
            let rules = rules.recompiled(width, Cpu::PORTABLE);
            let mut position = rules.start();
            let score = score_of(&Weights::usual(&rules));
            let mut scores = Vec::new();
            while let Some(&mv) = position.legal_moves().iter().max().filter(|_| scores.len() < 20) {
                scores.push(score(&position));
                position.play(mv);
            }
            (rules.start().perft(3), scores)
        };
        let expected = measure(Width::Narrow);
        for other in [Width::Medium, Width::Wide] {
            assert_eq!(measure(other), expected, "{:?}", rules.start());
        }
    }
}

#[test]
fn crowded_kings_on_a_board_with_holes_agree_with_the_naive_generator() {
    // With regular pieces only, the squares beside a king are judged all at once.
    let start = "zs1k1jmr/p1*pp*1p/8/2*2n2/2N2*2/8/8/8/P1*PP*1P/ZS1K1JMR w - - 0 1";
    let rules = Rules::from_toml(&format!("format = 1\ninherits = 'sac'\nstart = '{start}'")).unwrap();
    let mut random = Random::seed_from_u64(6);
    (0..6).for_each(|_| check_game(&rules.start(), 150, &mut random));
}
