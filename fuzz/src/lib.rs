//! What the fuzz targets share: whatever a parser accepts must also be safe to use.

use std::sync::LazyLock;

use pawnbroker_engine::{Game, Limits, Position, Rules, Searcher, Weights};

static GAMES: LazyLock<Vec<Rules>> =
    LazyLock::new(|| Rules::builtin_names().map(|name| Rules::load(name).unwrap()).collect());

/// The built-in game that an input's first line names, and the rest of the input.
pub fn game_and_rest(input: &[u8]) -> Option<(&'static Rules, &[u8])> {
    GAMES.iter().find_map(|rules| Some((rules, input.strip_prefix(rules.name().as_bytes())?.strip_prefix(b"\n")?)))
}

/// The position and some of its moves must read back as they were written.
pub fn check_position(position: &Position) {
    let fen = position.fen();
    assert_eq!(Position::from_fen(position.rules(), &fen).map(|again| again.fen()).ok(), Some(fen));
    let moves = position.legal_moves();
    for &mv in moves.iter().step_by(1 + moves.len() / 8) {
        for text in [position.san(mv), position.coordinates(mv)] {
            assert_eq!(position.parse_move(&text).ok(), Some(mv), "{text}");
        }
        position.clone().play(mv);
    }
}

/// A few moves of a game with these weights.
pub fn check_play(weights: &Weights) {
    let mut searcher = Searcher::for_budget(weights.rules(), 50).with_weights(weights);
    let mut game = Game::new(weights.rules().start());
    for _ in 0..4 {
        check_position(game.position());
        let Some(line) = searcher.search(&game, &Limits::nodes(50)).lines.pop() else { return };
        game.play(line.moves[0]);
    }
}
