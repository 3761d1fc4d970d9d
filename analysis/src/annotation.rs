//! Annotates a game with scores, better moves and marks for mistakes.

use pawnbroker_engine::{Analysis, Color, Game, Limits, PgnGame, PgnWriter, Score, Searcher};
use pawnbroker_selfplay::Error;

use crate::fit::sigmoid;

/// The loss in expected score that earns `??`, `?` and `?!`, with their glyphs.
const MARKS: [(f64, u8); 3] = [(0.25, 4), (0.12, 2), (0.06, 6)];
const CENTIPAWNS_PER_LOGIT: f64 = 300.0;
const LONGEST_VARIATION: usize = 8;

/// A pawn lost matters in an even game and hardly in a won one.
fn expected(score: Score) -> f64 {
    sigmoid(f64::from(score.centipawns()) / CENTIPAWNS_PER_LOGIT)
}

/// The score for the side to move.
fn judge(game: &Game, analysis: &Analysis) -> Score {
    match game.outcome().map(|outcome| outcome.winner) {
        Some(Some(winner)) => Score::from_mate_in(if winner == game.position().turn() { 1 } else { 0 }),
        Some(None) => Score::from_centipawns(0),
        None => analysis.lines.first().map_or(Score::from_centipawns(0), |line| line.score),
    }
}

/// The game as PGN, with White's score after each move, and a mark and a better line at each mistake.
pub fn annotate(record: &PgnGame, searcher: &mut Searcher, limits: &Limits) -> Result<String, Error> {
    if record.bughouse.is_some() {
        return Err(Error::Input("a two-board match cannot be annotated".into()));
    }
    let mut game = Game::new(record.start.clone());
    let mut writer = PgnWriter::new(record.start.rules(), &record.start.fen(), &record.tags);
    searcher.forget();
    let mut before = searcher.search(&game, limits);
    for &mv in &record.moves {
        let position = game.position().clone();
        writer.push(&position, 0, mv);
        game.play(mv);
        let after = searcher.search(&game, limits);
        let (score, best) = (-judge(&game, &after), &before.lines[0]);
        let loss = if best.moves[0] == mv { 0.0 } else { expected(best.score) - expected(score) };
        let mark = MARKS.iter().find(|mark| loss >= mark.0);
        mark.iter().for_each(|mark| writer.glyph(mark.1));
        let for_white = |score: Score| if position.turn() == Color::White { score } else { -score };
        if game.outcome().is_none() {
            writer.comment(&format!("[%eval {}]", for_white(score)));
        }
        if mark.is_some() {
            writer.variation(&position, &best.moves[..best.moves.len().min(LONGEST_VARIATION)]);
        }
        before = after;
    }
    let tagged =
        record.tags.iter().find(|tag| tag.0 == "Result" && ["1-0", "0-1", "1/2-1/2"].contains(&tag.1.as_str()));
    Ok(writer.finish(record.result.as_deref().or(tagged.map(|tag| tag.1.as_str())).unwrap_or("*")))
}
