//! Piece values, with everything that a reader needs to judge them.

use std::collections::BTreeMap;

use pawnbroker_engine::{Color, Kind, Published, Termination};
use pawnbroker_selfplay::{Asset, Error, Tally};
use serde::Serialize;

use super::{Estimates, EvenTrade, even_trades};
use crate::experiment::pool::has_single_copies;
use crate::experiment::schedule::SETTLING_ROUNDS;
use crate::fit::{FIRST_MOVE, Fit, Sample, sigmoid};
use crate::{Estimate, Evidence, LackOfFit, Unit};

/// How a set of games went.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GameCounts {
    /// Every game played.
    pub games: u64,
    /// The positions stored, one for each move.
    pub positions: u64,
    /// White's mean score.
    pub white_score: Option<f64>,
    /// Drawn games, the capped ones included.
    pub draws: u64,
    /// Games that repeat another move for move.
    pub duplicates: u64,
    /// Games stopped at the move cap.
    pub capped: u64,
    /// Games decided by an arbiter.
    pub adjudicated: u64,
    /// Games by how they ended.
    pub terminations: BTreeMap<String, u64>,
}

impl From<&Tally> for GameCounts {
    fn from(tally: &Tally) -> GameCounts {
        GameCounts {
            games: tally.games,
            positions: tally.plies,
            white_score: tally.white_score(),
            draws: tally.draws,
            duplicates: tally.duplicates,
            capped: tally.ended_by(Termination::MoveCap),
            adjudicated: tally.ended_by(Termination::Adjudicated),
            terminations: tally.terminations.clone(),
        }
    }
}

/// The values as they stood after one round.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RoundValues {
    /// The games played up to then.
    pub games: u64,
    /// Whether it was a settling round. The first counted round starts afresh.
    pub settling: bool,
    /// The values.
    pub values: Estimates,
}

/// The result of a measurement. Its JSON form is the output of `pawnbroker values --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Values {
    /// The game's name.
    pub game: String,
    /// The search budget for each move.
    pub nodes: u64,
    /// The outside engine that played, if any, as its run records it.
    pub engine: Option<serde_json::Value>,
    /// The seed of the first run.
    pub seed: u64,
    /// The seeds of all the runs.
    pub seeds: Vec<u64>,
    /// The scale, such as `Q=10`.
    pub unit: String,
    /// How the games went.
    #[serde(flatten)]
    pub counts: GameCounts,
    /// The games that the estimates rest on.
    pub counted_games: u64,
    /// Whether those all came after the settling rounds.
    pub settled: bool,
    /// The letters of the pieces, from the least valuable.
    pub order: Vec<String>,
    /// Each piece on the board. The bishop is a lone one.
    pub values: Estimates,
    /// Each piece in hand, in games with drops.
    pub in_hand: Estimates,
    /// Each piece on the board, with the most numerous pawn as the unit.
    pub in_pawns: Estimates,
    /// The values from only those games where no piece was in surplus twice.
    pub single_copies: Estimates,
    /// The values from only the other games.
    pub double_copies: Estimates,
    /// Every difference between two pieces, under keys such as `C-A`.
    pub differences: Estimates,
    /// What having bishops on both colours adds.
    pub bishop_pair: Option<Estimate>,
    /// A free move, if it was measured.
    pub tempo: Option<Estimate>,
    /// What having the first move is worth to White.
    pub first_move: Option<Estimate>,
    /// White's expected score with equal armies.
    pub first_move_score: Estimate,
    /// The expected score of a side that is ahead by 1 on the unit's scale.
    pub score_per_unit: Estimate,
    /// What the engine believed in the last round, in the unit.
    pub believed: BTreeMap<String, f64>,
    /// The published values, on this scale where the table has the unit's piece.
    pub published: Option<Published>,
    /// Trades whose interval holds zero.
    pub even_trades: Vec<EvenTrade>,
    /// Whether values add up; none with too few imbalances to tell.
    pub lack_of_fit: Option<LackOfFit>,
    /// The course of the run.
    pub rounds: Vec<RoundValues>,
}

impl Evidence {
    /// The unit asked for, or else the run's own, with its coefficient.
    pub(crate) fn scale(&self, unit: Option<Unit>) -> Result<(Unit, (usize, f64)), Error> {
        let unit = unit.map_or_else(
            || Unit::parse(self.rules(), self.manifest.setting("unit").as_str().unwrap_or_default()),
            Ok,
        )?;
        let unmeasured = || {
            Error::Input(format!("the unit {} is a piece that this run did not measure", unit.describe(self.rules())))
        };
        Ok((unit, (self.parameters.index(Asset::Piece(unit.kind)).ok_or_else(unmeasured)?, unit.worth)))
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.manifest.setting("nodes").as_u64().unwrap_or(0)
    }

    fn pieces(&self, place: fn(Kind) -> Asset) -> Vec<(String, usize)> {
        let rules = self.rules();
        rules
            .kinds()
            .filter_map(|kind| Some((rules.letter(kind).into(), self.parameters.index(place(kind))?)))
            .collect()
    }

    fn values(&self, fit: &Fit, place: fn(Kind) -> Asset, scale: Option<(usize, f64)>) -> Estimates {
        let value = |index| fit.in_units(&vec![(index, 1.0)], scale?);
        self.pieces(place).into_iter().map(|(letter, index)| (letter, value(index))).collect()
    }

    fn main_pawn(&self) -> Option<usize> {
        let (rules, start) = (self.rules(), self.rules().start());
        let pawn =
            rules.kinds().filter(|&kind| rules.is_pawn(kind)).max_by_key(|kind| start.count(kind.of(Color::White)))?;
        self.parameters.index(Asset::Piece(pawn))
    }

    fn course(&self, scale: (usize, f64)) -> Vec<RoundValues> {
        let (mut games, mut sample) = (0, Sample::default());
        let after = |(round, played): (usize, &Sample)| {
            games += 2 * played.pairs();
            sample = if round == SETTLING_ROUNDS { played.clone() } else { Sample::pooled([&sample, played]) };
            let values = self.values(&Fit::of(&sample, self.parameters.len()), Asset::Piece, Some(scale));
            RoundValues { games, settling: round < SETTLING_ROUNDS, values }
        };
        self.rounds.iter().enumerate().map(after).collect()
    }

    fn believed(&self, unit: Unit) -> BTreeMap<String, f64> {
        let entries = self.beliefs.1.split(' ').filter_map(|entry| entry.split_once('='));
        let beliefs: BTreeMap<String, f64> =
            entries.filter_map(|(name, value)| Some((name.into(), value.parse().ok()?))).collect();
        let Some(&unit_belief) = beliefs.get(&self.rules().letter(unit.kind).to_string()) else {
            return BTreeMap::new();
        };
        beliefs.into_iter().map(|(name, value)| (name, value / unit_belief * unit.worth)).collect()
    }

    /// The published table on the unit's scale. Such tables count in pawns, whether or not they list one.
    fn published(&self, unit: Unit) -> Option<Published> {
        let (rules, mut published) = (self.rules(), self.rules().published()?.clone());
        let pawns = rules
            .kinds()
            .filter(|&kind| rules.is_pawn(kind) && self.parameters.index(Asset::Piece(kind)) == self.main_pawn());
        for pawn in pawns {
            published.values.entry(rules.letter(pawn)).or_insert(1.0);
        }
        let factor = unit.worth / published.values.get(&rules.letter(unit.kind)).filter(|&&value| value > 0.0)?;
        published.values.values_mut().chain(&mut published.bishop_pair).for_each(|value| *value *= factor);
        Some(published)
    }
}

impl Values {
    /// How each value changes from this measurement to an independent one.
    pub fn drift_to(&self, later: &Values) -> Estimates {
        let drift =
            |letter: &String, before: Option<Estimate>| Some(later.values.get(letter).copied()??.minus(before?));
        self.values.iter().map(|(letter, &before)| (letter.clone(), drift(letter, before))).collect()
    }

    /// Fits the evidence, in `unit` or else in the run's own.
    pub fn new(evidence: &Evidence, unit: Option<Unit>) -> Result<Values, Error> {
        let (rules, parameters, (unit, scale)) = (evidence.rules(), &evidence.parameters, evidence.scale(unit)?);
        let (sample, fit) = (evidence.counted(), evidence.fit());
        let asset = |asset| fit.in_units(&vec![(parameters.index(asset)?, 1.0)], scale);
        let by_copies = |single: bool| {
            let part = sample.filtered(|row| has_single_copies(rules, parameters, row) == single);
            evidence.values(&Fit::of(&part, parameters.len()), Asset::Piece, Some(scale))
        };
        let mut pieces = evidence.pieces(Asset::Piece);
        pieces.sort_by(|a, b| fit.coefficients[a.1].total_cmp(&fit.coefficients[b.1]));
        let pairs = pieces.iter().flat_map(|a| pieces.iter().filter(move |b| a != *b).map(move |b| (a, b)));
        Ok(Values {
            game: rules.name().into(),
            nodes: evidence.nodes(),
            engine: Some(evidence.manifest.setting("engine").clone()).filter(|engine| !engine.is_null()),
            seed: evidence.manifest.seed,
            seeds: evidence.seeds.clone(),
            unit: unit.describe(rules),
            counts: GameCounts::from(&evidence.tally),
            counted_games: 2 * sample.pairs(),
            settled: evidence.is_settled(),
            order: pieces.iter().map(|piece| piece.0.clone()).collect(),
            values: evidence.values(&fit, Asset::Piece, Some(scale)),
            in_hand: evidence.values(&fit, Asset::Held, Some(scale)),
            in_pawns: evidence.values(&fit, Asset::Piece, evidence.main_pawn().map(|pawn| (pawn, 1.0))),
            single_copies: by_copies(true),
            double_copies: by_copies(false),
            differences: pairs
                .map(|(a, b)| (format!("{}-{}", a.0, b.0), fit.in_units(&vec![(a.1, 1.0), (b.1, -1.0)], scale)))
                .collect(),
            bishop_pair: asset(Asset::BishopPair),
            tempo: asset(Asset::Tempo),
            first_move: fit.in_units(&vec![(FIRST_MOVE, 1.0)], scale),
            first_move_score: fit.logit(&vec![(FIRST_MOVE, 1.0)]).map(sigmoid),
            score_per_unit: fit.logit(&vec![(scale.0, 1.0 / scale.1)]).map(sigmoid),
            believed: evidence.believed(unit),
            published: evidence.published(unit),
            even_trades: even_trades::find(evidence, &fit, scale),
            lack_of_fit: LackOfFit::of(&sample, &fit, |row| parameters.imbalance(row).describe(rules)),
            rounds: evidence.course(scale),
        })
    }
}
