//! Plays one game.

mod bughouse;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use pawnbroker_engine::{Bughouse, Color, Game, Hands, Outcome, Position, Rules, Termination, Weights};

use crate::engines::{Choice, Own, Seat};
use crate::random::{Purpose, Random, stream};
use crate::record::{PlayedGame, PositionRecord};
use crate::start::screen;
use crate::{Batch, Budget, CountColumn, Error, Start};

/// The most plies that a game of these rules may last: five for each square.
pub fn move_cap(rules: &Rules) -> usize {
    5 * rules.shape().squares().count()
}

const AGREEING_PLIES: usize = 6;

const CAPPED: Outcome = Outcome { winner: None, termination: Termination::MoveCap };

/// Why a game stops before its rules end it.
enum Halt {
    Error(Error),
    Forfeit(Termination),
}

impl Halt {
    fn outcome(self, team: Color) -> Result<Outcome, Error> {
        match self {
            Halt::Error(error) => Err(error),
            Halt::Forfeit(termination) => Ok(Outcome { winner: Some(!team), termination }),
        }
    }
}

/// One worker's engines. Each game it plays depends only on the seed, the batch and the game's number.
pub(crate) struct Player<'a, 'b> {
    rules: &'a Rules,
    seed: u64,
    batch: &'a Batch<'b>,
    stop: &'a Arc<AtomicBool>,
    /// Sets up and screens the openings, and plays unless the batch has contenders.
    own: Own,
    seats: Vec<Seat<'b>>,
    beliefs: String,
    columns: Vec<CountColumn>,
    played: PlayedGame,
}

impl<'a, 'b> Player<'a, 'b> {
    pub fn new(weights: &'a Weights, seed: u64, batch: &'a Batch<'b>, stop: &'a Arc<AtomicBool>) -> Self {
        let (rules, values) = (weights.rules(), batch.beliefs.clone().unwrap_or_else(|| weights.values()));
        let own = Own::with_budget(weights, batch.nodes, &values, stop);
        let seats: Vec<Seat> = batch.contenders.iter().map(Seat::new).collect();
        let kinds = || rules.kinds().filter(|&kind| kind != rules.king() && seats.is_empty());
        let mut beliefs: Vec<String> =
            kinds().map(|kind| format!("{}={}", rules.letter(kind), values.get(kind))).collect();
        if rules.hands() != Hands::None {
            beliefs.extend(kinds().map(|kind| format!("{}@={}", rules.letter(kind), values.in_hand(kind))));
        }
        let (beliefs, columns) = (beliefs.join(" "), CountColumn::all(rules));
        Player { rules, seed, batch, stop, own, seats, beliefs, columns, played: PlayedGame::default() }
    }

    pub fn play(&mut self, game_id: u64) -> Result<PlayedGame, Error> {
        self.played = PlayedGame::default();
        let start = (self.batch.start)(game_id / 2);
        let first = if game_id.is_multiple_of(2) { Color::White } else { Color::Black };
        self.played.record.game_id = game_id;
        self.seats.iter_mut().try_for_each(|seat| seat.begin_game(self.rules, self.stop))?;
        let mut random = stream(self.seed, Purpose::Game, if self.seats.len() > 1 { game_id & !1 } else { game_id });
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
        (record.round, record.result) = (self.batch.round, outcome.result());
        (record.termination, record.beliefs) = (outcome.termination.name().into(), self.beliefs.clone());
        Ok(std::mem::take(&mut self.played))
    }

    fn set_up(&mut self, start: &Start<'_>, pair: u64, first: Color) -> Result<Position, Error> {
        self.own.searcher.forget();
        match *start {
            Start::Position(ref position) => Ok(position.clone()),
            Start::Imbalanced { arrays, imbalance, .. } => {
                let mut random = stream(self.seed, Purpose::Pair, pair);
                arrays.build(imbalance, first, &mut random, &mut self.own.searcher, &self.own.limits)
            }
        }
    }

    fn play_game(&mut self, mut game: Game, random: &mut Random) -> Result<Outcome, Error> {
        for ply in 0..move_cap(self.rules) {
            if let Some(outcome) = game.outcome().or_else(|| self.adjudicate()) {
                return Ok(outcome);
            }
            let mover = game.position().turn();
            let choice = match self.choose(&game, mover, ply, random) {
                Ok(choice) => choice.expect("a game that is not over has a move"),
                Err(halt) => return halt.outcome(mover),
            };
            self.note(game.position(), 0, choice, "");
            game.play(choice.mv);
        }
        Ok(game.outcome().unwrap_or(CAPPED))
    }

    fn adjudicate(&self) -> Option<Outcome> {
        let (lead, latest) = (self.batch.winning_lead?, self.played.positions.last_chunk::<AGREEING_PLIES>()?);
        let leads =
            |color: &Color| latest.iter().all(|row| row.score.is_some_and(|score| score * color.sign() >= lead));
        Some(Outcome { winner: Some(Color::BOTH.into_iter().find(leads)?), termination: Termination::Adjudicated })
    }

    /// The move of a player of `team`, in a position that is `ply` plies into its game, if there is any.
    fn choose(&mut self, game: &Game, team: Color, ply: usize, random: &mut Random) -> Result<Option<Choice>, Halt> {
        if ply < self.batch.random_plies as usize
            && let Some(mv) = screen::random_move(game.position(), &self.own.searcher, random)
        {
            return Ok(Some(Choice { mv, score: None, nodes: 0 }));
        }
        let choice = if self.seats.is_empty() { Ok(self.own.choose(game)) } else { self.ask_contender(game, team) };
        if self.stop.load(Relaxed) {
            return Err(Halt::Error(Error::Interrupted));
        }
        choice.inspect(|choice| self.played.record.nodes += choice.map_or(0, |choice| choice.nodes))
    }

    fn ask_contender(&mut self, game: &Game, team: Color) -> Result<Option<Choice>, Halt> {
        let record = &mut self.played.record;
        let place = (record.game_id as usize + team as usize) % self.seats.len();
        let (seat, started) = (&mut self.seats[place], Instant::now());
        let choice = seat.choose(game, record, self.stop);
        if let Budget::Time(_) = seat.contender.budget {
            let (time, moves) = record.thinking[team];
            record.thinking[team] = (time + started.elapsed(), moves + 1);
        }
        choice.map_err(|forfeit| {
            record.forfeit = format!("{} as {team}: {}", seat.contender.name(), forfeit.cause);
            Halt::Forfeit(forfeit.termination)
        })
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
