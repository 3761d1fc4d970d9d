//! Tests what has been published about a game.

use std::collections::BTreeMap;

use pawnbroker_engine::{ClaimTest, Color, Kind, Position, Rules};
use pawnbroker_selfplay::{Asset, Error, Imbalance};
use serde::{Deserialize, Serialize};

use super::inquiry::{Inquiry, Report};
use super::values::report::of_values;
use crate::evidence::Evidence;
use crate::evidence::rounds::Counted;
use crate::experiment::Experiment;
use crate::findings::difficulty::excess;
use crate::findings::warnings;
use crate::fit::{self, Estimate, Fit, sigmoid};
use crate::unit::Unit;

/// A published value counts as right within this share of the unit's worth: half a point at Q = 10.
const VALUE_TOLERANCE: f64 = 0.05;
/// The published bishop pair is itself only half a point, so it is held to half of that.
const PAIR_TOLERANCE: f64 = 0.025;

/// Asks for verdicts on [`Claims`]. Its games are those of a measurement of values, aimed by [`Claims::experiment`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClaimsQuestion {}

impl Inquiry for ClaimsQuestion {
    fn report(&self, evidence: &Evidence, unit: Option<Unit>) -> Result<Report, Error> {
        of_values(evidence, unit)
    }
}

/// What the measurement says of a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The whole interval lies in the claimed range.
    Supported,
    /// The whole interval lies outside it.
    Contradicted,
    /// The interval straddles an end of the range, or deeper play could overturn the verdict.
    Undecided,
}

impl Verdict {
    fn on(measured: Option<Estimate>, [low, high]: [f64; 2]) -> Verdict {
        match measured {
            Some(measured) if low <= measured.low && measured.high <= high => Verdict::Supported,
            Some(measured) if measured.high < low || high < measured.low => Verdict::Contradicted,
            _ => Verdict::Undecided,
        }
    }
}

/// One claim, tested.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ClaimResult {
    /// The claim in words.
    pub claim: String,
    /// The quantity that decides it.
    pub quantity: String,
    /// That quantity's value. A count has an interval of no width.
    pub measured: Option<Estimate>,
    /// Its range for deeper play, if it was measured by games and they show one.
    pub deeper_play: Option<Estimate>,
    /// The range that agrees with the claim; an open end is null in JSON.
    pub claimed: [f64; 2],
    /// The outcome.
    #[serde(skip)]
    pub verdict: Verdict,
    /// The outcome in words: `supported`, `contradicted`, `undecided`, or `depends on depth` for a claim
    /// that is decided at this budget, but that the games show drifting toward another verdict.
    #[serde(rename = "verdict")]
    pub wording: &'static str,
    /// Whether the games are too few to have settled the engine or to show any drift, so that the verdict may change.
    pub provisional: bool,
    /// What a reader must know of the games that the verdict rests on, in sentences.
    pub warnings: Vec<String>,
}

/// What the games say of the quantities that claims are about.
struct Fitted<'a> {
    evidence: &'a Evidence,
    fit: &'a Fit,
    drift: Option<fit::Trend<'a>>,
    warnings: Vec<String>,
}

impl<'a> Fitted<'a> {
    fn new(evidence: &'a Evidence, counted: &'a Counted<'a>) -> Fitted<'a> {
        let warnings = warnings::about(evidence, counted);
        Fitted { evidence, fit: &counted.fit, drift: evidence.trend(counted), warnings }
    }
}

/// How a quantity moves with the budget.
#[derive(Clone, Copy)]
struct Trend {
    /// What a larger budget has added, on any rising scale.
    gain: Estimate,
    deeper_play: Estimate,
}

impl Trend {
    /// The measurement, stretched to the range for deeper play on the side that it has clearly been moving to.
    fn continuing(self, measured: Estimate) -> Estimate {
        Estimate {
            low: if self.gain.high < 0.0 { self.deeper_play.low } else { measured.low },
            high: if self.gain.low > 0.0 { self.deeper_play.high } else { measured.high },
            ..measured
        }
    }
}

/// A verdict with its wording.
fn conclude(measured: Option<Estimate>, trend: Option<Trend>, claimed: [f64; 2]) -> (Verdict, &'static str) {
    let now = Verdict::on(measured, claimed);
    let overturns = |range: Estimate| Verdict::on(Some(range), claimed) != now;
    match (now, trend.zip(measured)) {
        (Verdict::Undecided, _) => (Verdict::Undecided, "undecided"),
        (_, Some((trend, measured))) if overturns(trend.continuing(measured)) => {
            (Verdict::Undecided, "depends on depth")
        }
        // The range is too wide to decide, which is no evidence that depth matters.
        (_, Some((trend, _))) if overturns(trend.deeper_play) => (Verdict::Undecided, "undecided"),
        (Verdict::Supported, _) => (now, "supported"),
        (Verdict::Contradicted, _) => (now, "contradicted"),
    }
}

enum Measure {
    Worth(Imbalance),
    Score(Imbalance, f64),
    UndefendedPawns(Position),
    PawnsLeftToTheKing,
    Branching(Rules),
    Depth(Rules),
}

struct Test {
    claim: String,
    measure: Measure,
    range: [f64; 2],
}

/// A game's published values and claims, ready to be tested.
pub struct Claims {
    /// The game, with any pieces that the claims add to it.
    rules: Rules,
    tests: Vec<Test>,
}

impl Claims {
    /// Reads the claims in a game's rules.
    pub fn new(rules: &Rules) -> Result<Claims, Error> {
        let input = |cause: &dyn std::fmt::Display| Error::Input(format!("a claim about {}: {cause}", rules.name()));
        let (mut extended, mut letters) = (rules.clone(), BTreeMap::new());
        for claim in rules.claims() {
            if let ClaimTest::Value { moves, .. } = &claim.test {
                let letter = ('A'..='Z')
                    .rev()
                    .find(|&letter| extended.kind(letter).is_none())
                    .ok_or_else(|| input(&"no letter is free"))?;
                extended = extended.with_piece(letter, moves).map_err(|cause| input(&cause))?;
                letters.insert(moves, letter.to_string());
            }
        }
        let mut claims = Claims { rules: extended, tests: Vec::new() };
        claims.add_published_values()?;
        for claim in rules.claims() {
            let between = |first: &str, second: &str| {
                Imbalance::between(&claims.rules, first, second).map_err(|cause| input(&cause))
            };
            let tests = match &claim.test {
                ClaimTest::Even { first, second, within, .. } => {
                    vec![(Measure::Worth(between(first, second)?), [-within, *within])]
                }
                ClaimTest::Value { moves, value, within, .. } => {
                    vec![(Measure::Worth(between(&letters[moves], "")?), [value - within, value + within])]
                }
                ClaimTest::Score { army, share, between: range, .. } => {
                    vec![(Measure::Score(between(army, "")?, *share), *range)]
                }
                ClaimTest::PawnsDefended { fen, .. } => {
                    let position = fen.as_ref().map_or_else(|| Ok(rules.start()), |fen| Position::from_fen(rules, fen));
                    vec![(Measure::UndefendedPawns(position.map_err(|cause| input(&cause))?), [0.0, 0.0])]
                }
                ClaimTest::KingDefendsAlone { .. } => vec![(Measure::PawnsLeftToTheKing, [1.0, 1.0])],
                ClaimTest::HarderToSearch { than, .. } => {
                    let other = Rules::load(than).map_err(|cause| input(&cause))?;
                    vec![
                        (Measure::Branching(other.clone()), [0.0, f64::INFINITY]),
                        (Measure::Depth(other), [f64::NEG_INFINITY, 0.0]),
                    ]
                }
                _ => return Err(input(&"its kind of test is unknown")),
            };
            claims.tests.extend(tests.into_iter().map(|(measure, range)| Test {
                claim: claim.text.clone(),
                measure,
                range,
            }));
        }
        Ok(claims)
    }

    fn add_published_values(&mut self) -> Result<(), Error> {
        let rules = &self.rules;
        let Some(published) = rules.published() else { return Ok(()) };
        let unit = Unit::usual(&rules.start())?;
        let Some(factor) = published.values.get(&rules.letter(unit.kind)).map(|value| unit.worth / value) else {
            return Ok(());
        };
        let pieces = published.values.iter().filter(|(letter, _)| **letter != rules.letter(unit.kind));
        let pieces = pieces.map(|(letter, value)| (letter.to_string(), *value, VALUE_TOLERANCE));
        for (name, value, tolerance) in
            pieces.chain(published.bishop_pair.map(|value| ("pair".into(), value, PAIR_TOLERANCE)))
        {
            let (measure, within) = (Measure::Worth(Imbalance::between(rules, &name, "")?), tolerance * unit.worth);
            let claim = format!("{name} = {value} ({})", published.source);
            self.tests.push(Test { claim, measure, range: [value * factor - within, value * factor + within] });
        }
        Ok(())
    }

    /// The experiment that the claims need; none if all can be tested without one.
    pub fn experiment(&self) -> Option<Experiment> {
        let target = |test: &Test| match &test.measure {
            Measure::Worth(imbalance) | Measure::Score(imbalance, _) => Some(imbalance.clone()),
            _ => None,
        };
        let targets: Vec<Imbalance> = self.tests.iter().filter_map(target).collect();
        // The claimed ranges are in the game's own unit, whatever position they are tested in.
        let unit = Unit::usual(&self.rules.start()).ok();
        (!targets.is_empty()).then(|| Experiment { targets, unit, ..Experiment::new(&self.rules) })
    }

    /// Gives each claim its verdict, from the evidence of [`Claims::experiment`] and from searches of `nodes` nodes.
    pub fn judge(&self, evidence: Option<&Evidence>, nodes: u64) -> Result<Vec<ClaimResult>, Error> {
        let counted = evidence.map(|evidence| evidence.games.counted());
        let fitted = evidence.zip(counted.as_ref()).map(|(evidence, counted)| Fitted::new(evidence, counted));
        // The top of a ladder is strong play, which is what the claims are about.
        let has_ladder = evidence.is_some_and(|evidence| evidence.games.model.has_ladder());
        let result = |test: &Test| {
            let fitted = fitted.as_ref().filter(|_| matches!(test.measure, Measure::Worth(_) | Measure::Score(..)));
            let (quantity, measured) = self.measure(&test.measure, fitted, nodes)?;
            let trend = fitted.and_then(|fitted| self.trend(&test.measure, fitted));
            let (verdict, wording) = conclude(measured, trend.filter(|_| !has_ladder), test.range);
            Ok(ClaimResult {
                claim: test.claim.clone(),
                quantity,
                measured,
                deeper_play: trend.map(|trend| trend.deeper_play),
                claimed: test.range,
                verdict,
                wording,
                provisional: fitted.is_some() && trend.is_none(),
                warnings: fitted.map(|fitted| fitted.warnings.clone()).unwrap_or_default(),
            })
        };
        self.tests.iter().map(result).collect()
    }

    fn trend(&self, measure: &Measure, Fitted { evidence, drift, .. }: &Fitted<'_>) -> Option<Trend> {
        let drift = drift.as_ref()?;
        let contrast = |imbalance| evidence.parameters().contrast(&self.rules, imbalance).ok();
        match measure {
            Measure::Worth(imbalance) => {
                let contrast = contrast(imbalance)?;
                let (_, scale) = evidence.scale(None).ok()?;
                Some(Trend {
                    gain: drift.per_doubling(&contrast, scale)?,
                    deeper_play: drift.deeper(&contrast, scale)?,
                })
            }
            Measure::Score(imbalance, share) => {
                let contrast = contrast(imbalance)?;
                let deeper_play = drift.deeper_logit(&contrast).map(|logit| sigmoid(logit * share.abs()));
                Some(Trend { gain: drift.logit_gain(&contrast), deeper_play })
            }
            _ => None,
        }
    }

    fn measure(
        &self,
        measure: &Measure,
        fitted: Option<&Fitted<'_>>,
        nodes: u64,
    ) -> Result<(String, Option<Estimate>), Error> {
        let rules = &self.rules;
        let count = |count: usize| Some(Estimate::normal(count as f64, 0.0));
        let army = |imbalance: &Imbalance| imbalance.describe(rules).trim_end_matches(" v -").to_owned();
        Ok(match (measure, fitted) {
            (Measure::Worth(imbalance) | Measure::Score(imbalance, _), None) => (army(imbalance), None),
            (Measure::Worth(imbalance), Some(Fitted { evidence, fit, .. })) => {
                let (contrast, (unit, scale)) =
                    (evidence.parameters().contrast(rules, imbalance)?, evidence.scale(None)?);
                (
                    format!("{} at {}", self.with_added_pieces_named(imbalance, army(imbalance)), unit.describe(rules)),
                    fit.in_units(&contrast, scale),
                )
            }
            (Measure::Score(imbalance, share), Some(Fitted { evidence, fit, .. })) => {
                let logit = fit.logit(&evidence.parameters().contrast(rules, imbalance)?);
                let share_of = if *share == 1.0 { String::new() } else { format!("{share} ") };
                (
                    format!("score with {share_of}{}", army(imbalance)),
                    Some(logit.map(|logit| sigmoid(logit * share.abs()))),
                )
            }
            (Measure::UndefendedPawns(position), _) => (
                "undefended pawns".into(),
                count(position.pawn_defenders().iter().filter(|pawn| pawn.1.is_empty()).count()),
            ),
            (Measure::PawnsLeftToTheKing, _) => {
                ("such pawns of White's".into(), count(pawns_left_to_the_king(&rules.start())))
            }
            (Measure::Branching(other), _) => (
                format!("legal moves, less {}'s", other.name()),
                Some(excess(rules, other, nodes, |it| it.legal_moves)),
            ),
            (Measure::Depth(other), _) => (
                format!("depth at {nodes} nodes, less {}'s", other.name()),
                Some(excess(rules, other, nodes, |it| it.depth)),
            ),
        })
    }

    /// A piece that only a claim has is known by its moves, not by the letter that it was lent.
    fn with_added_pieces_named(&self, imbalance: &Imbalance, army: String) -> String {
        let (start, rules) = (self.rules.start(), &self.rules);
        let absent =
            |kind: Kind| start.count(kind.of(Color::White)) == 0 && rules.piece_name(kind) == rules.betza(kind);
        match imbalance.terms().collect::<Vec<_>>()[..] {
            [(Asset::Piece(kind), 1)] if absent(kind) => format!("a piece moving as {}", rules.betza(kind)),
            _ => army,
        }
    }
}

fn pawns_left_to_the_king(position: &Position) -> usize {
    let (rules, shape) = (position.rules(), position.rules().shape());
    let alone = |(pawn, defenders): &(_, Vec<_>)| {
        matches!(defenders[..], [king] if position.piece_at(king) == Some(rules.king().of(Color::White))
            && shape.file(king) != shape.file(*pawn) && shape.rank(king) < shape.rank(*pawn))
    };
    position.pawn_defenders().into_iter().filter(alone).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clear_drift_toward_the_bound_makes_a_claim_depend_on_depth() {
        let between = |low: f64, high: f64| Estimate { value: low.midpoint(high), low, high };
        let wording = |gain: Option<Estimate>| {
            let trend = gain.map(|gain| Trend { gain, deeper_play: between(2.8, 3.9) });
            conclude(Some(between(2.9, 3.1)), trend, [2.5, 3.5]).1
        };
        let gains = [None, Some(between(-0.1, 0.2)), Some(between(-0.2, -0.1)), Some(between(0.1, 0.2))];
        assert_eq!(gains.map(wording), ["supported", "undecided", "undecided", "depends on depth"]);
    }
}
