//! Plays one game.

mod bughouse;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use pawnbroker_engine::{
    Bughouse, Color, Game, Hands, Limits, Move, Outcome, PieceValues, Position, Rules, Score, Searcher, Termination,
};

use crate::random::{Purpose, Random, stream};
use crate::record::{PlayedGame, PositionRecord};
use crate::start::screen;
use crate::{Batch, CountColumn, Error, Start};

/// The most plies that a game of these rules may last: five for each square.
pub fn move_cap(rules: &Rules) -> usize {
    5 * rules.shape().squares().count()
}

const CAPPED: Outcome = Outcome { winner: None, termination: Termination::MoveCap };

/// A move, with the search that chose it if there was one.
#[derive(Clone, Copy)]
struct Choice {
    mv: Move,
    score: Option<Score>,
    nodes: u64,
}

/// One worker's engine. Each game it plays depends only on the seed, the batch and the game's number.
pub(crate) struct Player<'a, 'b> {
    rules: &'a Rules,
    seed: u64,
    batch: &'a Batch<'b>,
    stop: &'a AtomicBool,
    searcher: Searcher,
    limits: Limits,
    beliefs: String,
    columns: Vec<CountColumn>,
    played: PlayedGame,
}

impl<'a, 'b> Player<'a, 'b> {
    pub fn new(rules: &'a Rules, seed: u64, batch: &'a Batch<'b>, stop: &'a Arc<AtomicBool>) -> Self {
        let values = batch.beliefs.clone().unwrap_or_else(|| PieceValues::derived(rules));
        let mut searcher = Searcher::for_budget(rules, batch.nodes);
        searcher.believe(&values);
        let mut limits = Limits::nodes(batch.nodes);
        limits.stop = Some(Arc::clone(stop));
        let kinds = || rules.kinds().filter(|&kind| kind != rules.king());
        let mut beliefs: Vec<String> =
            kinds().map(|kind| format!("{}={}", rules.letter(kind), values.get(kind))).collect();
        if rules.hands() != Hands::None {
            beliefs.extend(kinds().map(|kind| format!("{}@={}", rules.letter(kind), values.in_hand(kind))));
        }
        let (beliefs, columns) = (beliefs.join(" "), CountColumn::all(rules));
        Player { rules, seed, batch, stop, searcher, limits, beliefs, columns, played: PlayedGame::default() }
    }

    pub fn play(&mut self, game_id: u64) -> Result<PlayedGame, Error> {
        self.played = PlayedGame::default();
        let start = (self.batch.start)(game_id / 2);
        let first = if game_id.is_multiple_of(2) { Color::White } else { Color::Black };
        let mut random = stream(self.seed, Purpose::Game, game_id);
        let position = self.set_up(&start, game_id / 2, first)?;
        if let Start::Imbalanced { arrays, imbalance, purpose } = start {
            self.played.record.imbalance = arrays.realised(imbalance, first, &position).describe(self.rules);
            self.played.record.purpose = purpose.into();
        }
        let outcome = if self.rules.hands() == Hands::Partner {
            let boards = Bughouse::new([position, self.set_up(&start, game_id / 2, !first)?]);
            self.played.record.start_fen = boards.fen();
            self.play_match(boards, &mut random)?
        } else {
            self.played.record.start_fen = position.fen();
            self.play_game(Game::new(position), &mut random)?
        };
        let record = &mut self.played.record;
        (record.game_id, record.round, record.result) = (game_id, self.batch.round, outcome.result());
        (record.termination, record.beliefs) = (outcome.termination.name().into(), self.beliefs.clone());
        Ok(std::mem::take(&mut self.played))
    }

    fn set_up(&mut self, start: &Start<'_>, pair: u64, first: Color) -> Result<Position, Error> {
        self.searcher.forget();
        match *start {
            Start::Position(ref position) => Ok(position.clone()),
            Start::Imbalanced { arrays, imbalance, .. } => {
                let mut random = stream(self.seed, Purpose::Pair, pair);
                arrays.build(imbalance, first, &mut random, &mut self.searcher, &self.limits)
            }
        }
    }

    fn play_game(&mut self, mut game: Game, random: &mut Random) -> Result<Outcome, Error> {
        for ply in 0..move_cap(self.rules) {
            if let Some(outcome) = game.outcome() {
                return Ok(outcome);
            }
            let choice = self.choose(&game, ply, random)?.expect("a game that is not over has a move");
            self.note(game.position(), 0, choice, "");
            game.play(choice.mv);
        }
        Ok(game.outcome().unwrap_or(CAPPED))
    }

    /// The move for a position that is `ply` plies into its game, if there is any.
    fn choose(&mut self, game: &Game, ply: usize, random: &mut Random) -> Result<Option<Choice>, Error> {
        if ply < self.batch.random_plies as usize
            && let Some(mv) = screen::random_move(game.position(), &self.searcher, random)
        {
            return Ok(Some(Choice { mv, score: None, nodes: 0 }));
        }
        let analysis = self.searcher.search(game, &self.limits);
        if self.stop.load(Relaxed) {
            return Err(Error::Interrupted);
        }
        self.played.record.nodes += analysis.nodes;
        Ok(analysis.lines.first().map(|line| Choice {
            mv: line.moves[0],
            score: Some(line.score),
            nodes: analysis.nodes,
        }))
    }

    fn note(&mut self, position: &Position, board: usize, Choice { mv, score, .. }: Choice, prefix: &str) {
        let mut text = position.coordinates(mv);
        text.insert_str(0, prefix);
        self.played.record.moves.push(text);
        self.played.counts.extend(self.columns.iter().map(|column| column.count(position)));
        self.played.positions.push(PositionRecord {
            board,
            fen: position.fen(),
            key: position.key(),
            score: score.map(|score| score.centipawns() * position.turn().sign()),
            quiet: score.is_some_and(|score| score.mate_in().is_none())
                && !position.is_noisy(mv)
                && !position.king_is_attacked(),
        });
    }
}
