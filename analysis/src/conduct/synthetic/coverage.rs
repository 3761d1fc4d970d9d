//! Intervals must cover the truth as often as they claim to.

use std::collections::BTreeMap;

use pawnbroker_engine::Position;
use pawnbroker_selfplay::{Asset, Goal};

use super::world::{Nature, World};
use crate::experiment::{Design, Experiment};
use crate::fit::{Estimate, Scale, Term};

const TRIALS: u64 = 500;
const IN_FULL: &str = "PAWNBROKER_FULL_TESTS";

/// Each quantity's estimates over the trials, with its true value.
#[derive(Default)]
struct Trials(BTreeMap<String, Vec<(Estimate, f64)>>);

impl Trials {
    fn note(&mut self, name: String, estimate: Option<Estimate>, truth: f64) {
        // A trial with no estimate counts as a miss.
        self.0.entry(name).or_default().extend(estimate.map(|estimate| (estimate, truth)));
    }

    fn of(world: &World, goal: Goal, count: u64) -> Trials {
        let mut trials = Trials::default();
        let rules = &world.experiment.rules;
        for seed in 0..count {
            let evidence = world.run(seed, goal, &mut |_| {}).unwrap();
            let (counted, parameters) = (evidence.games.counted(), evidence.parameters());
            let index = |kind| parameters.index(Asset::Piece(kind)).unwrap();
            let scale = Scale { unit: index(world.unit()), worth: 10.0 };
            let has_trend = world.nature.drift != 0.0 && !world.experiment.has_ladder;
            let trend = evidence.trend(&counted).filter(|_| has_trend);
            for &(kind, value) in &world.truths {
                let (letter, piece) = (rules.symbol(kind), vec![(index(kind), 1.0)]);
                if letter != "P" && !world.experiment.has_ladder {
                    let pawns = Scale { unit: index(rules.kind('P').unwrap()), worth: world.truth('P') };
                    trials.note(format!("{letter} in pawns"), counted.fit.in_units(&piece, pawns), value);
                }
                if kind == world.unit() {
                    continue;
                }
                trials.note(format!("{letter} in the unit"), counted.fit.in_units(&piece, scale), value);
                let Some(trend) = &trend else { continue };
                let (rate, deeper) = (world.per_doubling(seed, kind), trend.deeper(&piece, scale));
                trials.note(format!("{letter} per doubling"), trend.per_doubling(&piece, scale), rate);
                trials.note(format!("range of {letter} if its drift stops"), deeper, value);
                trials.note(format!("range of {letter} if its drift goes on"), deeper, value + 4.0 * rate);
            }
            if let Some(army) = parameters.place(Term::Army) {
                trials.note("army gap".into(), counted.fit.in_units(&vec![(army, 1.0)], scale), world.nature.army_gap);
            }
        }
        trials
    }

    fn in_the_unit(&self) -> impl Iterator<Item = &(Estimate, f64)> {
        self.0.iter().filter(|(name, _)| name.ends_with("in the unit")).flat_map(|(_, results)| results)
    }

    fn median_margin(&self) -> f64 {
        let mut margins: Vec<f64> = self.in_the_unit().map(|(estimate, _)| estimate.margin()).collect();
        margins.sort_by(f64::total_cmp);
        margins[margins.len() / 2]
    }

    /// How far the estimates are from the truth, in the errors that they claim.
    fn scatter(&self) -> f64 {
        let square = |(estimate, truth): &(Estimate, f64)| libm::pow(estimate.value - truth, 2.0) / estimate.variance();
        (self.in_the_unit().map(square).sum::<f64>() / self.in_the_unit().count() as f64).sqrt()
    }

    /// Prints how often each interval has covered the truth, and names what falls short.
    fn faults(&self) -> Vec<String> {
        let mut faults = Vec::new();
        for (name, results) in &self.0 {
            let covered = results.iter().filter(|(estimate, truth)| estimate.covers(*truth)).count();
            println!("{name}: {covered} of {TRIALS}, with {} estimates", results.len());
            // A range holds two intervals, and a drift is allowed more of its own than it has here.
            let most = if name.starts_with("range") || name.ends_with("doubling") { 500 } else { 490 };
            if !(460..=most).contains(&covered) {
                faults.push(format!("{name} is covered in {covered} of {TRIALS} trials"));
            }
        }
        let scatter = self.scatter();
        println!(
            "The median margin is {:.3}, and the scatter {scatter:.2} times the claimed error.",
            self.median_margin()
        );
        if !(0.9..1.1).contains(&scatter) {
            faults.push(format!("the scatter is {scatter} times the claimed error"));
        }
        faults
    }

    fn check(&self) {
        assert_eq!(self.faults(), [""; 0]);
    }

    /// A few trials can only judge all the intervals together.
    fn check_together(&self, count: u64) {
        let covered = self.in_the_unit().filter(|(estimate, truth)| estimate.covers(*truth)).count();
        let share = covered as f64 / (count as usize * self.0.len()) as f64;
        assert!(share >= 0.9 && (0.75..1.25).contains(&self.scatter()), "{share}, {}", self.scatter());
    }
}

#[test]
fn with_the_uniform_design() {
    let world = World::new("chess", |experiment| experiment.design = Design::Uniform);
    Trials::of(&world, Goal::new(Some(2600), None), TRIALS).check();
}

#[test]
fn with_the_adaptive_design_and_its_stopping_rule() {
    Trials::of(&World::new("chess", |_| {}), Goal::new(None, Some(0.5)), TRIALS).check();
}

#[test]
fn with_misfit_drift_unequal_armies_and_early_stopping() {
    let rook_for_knight = "rn1qk1nr/pppppppp/8/8/8/8/PPPPPPPP/RN1QK1RR w - - 0 1";
    let world = World::new("chess", |experiment| {
        experiment.setting = Position::from_fen(&experiment.rules, rook_for_knight).ok();
    });
    let nature = Nature { misfit: 0.15, drift: 0.03, army_gap: 2.0, stops_early: true, ..Nature::default() };
    Trials::of(&world.with(nature), Goal::new(Some(3000), None), TRIALS).check();
}

fn on_a_ladder(experiment: &mut Experiment) {
    experiment.has_ladder = true;
    experiment.nodes = 8000;
}

/// Three ways for values to move with the budget, each with company.
fn drifts() -> [Nature; 3] {
    let company =
        Nature { levelling: 0.25, discount: 0.05, crowding: 2.0, misfit: 0.05, stops_early: true, ..Nature::default() };
    [
        Nature { drift: 0.03, flattens: true, ..company },
        Nature { drift: 0.03, ..company },
        Nature { drift: 0.015, own_drift: 0.015, ..company },
    ]
}

/// Judges the default size and ten times it. In full that takes minutes, so it usually has the `quick` counts of trials.
fn check_ladder(world: &World, quick: [u64; 2]) {
    let is_full = std::env::var_os(IN_FULL).is_some();
    let counts = if is_full { [TRIALS; 2] } else { quick };
    let trials = |games, count| Trials::of(world, Goal::new(Some(games), None), count);
    let (usual, tenfold) = (trials(3000, counts[0]), trials(30_000, counts[1]));
    if is_full {
        assert_eq!([usual.faults(), tenfold.faults()], [[""; 0]; 2]);
    }
    usual.check_together(counts[0]);
    tenfold.check_together(counts[1]);
    let [usual, tenfold] = [usual, tenfold].map(|trials| trials.median_margin());
    assert!(tenfold <= 0.38 * usual, "ten times the games leave {tenfold} of a margin of {usual}");
}

macro_rules! ladder_tests {
    ($($name:ident: $drift:literal),*) => {$(
        mod $name {
            use super::*;

            #[test]
            fn with_6_pieces() {
                check_ladder(&World::new("chess1010", on_a_ladder).with(drifts()[$drift]), [40, 12]);
            }

            #[test]
            fn with_24_pieces() {
                check_ladder(&World::with_many_pieces(on_a_ladder).with(drifts()[$drift]), [10, 5]);
            }
        }
    )*};
}

ladder_tests!(a_drift_that_flattens: 0, a_drift_that_goes_on: 1, a_drift_that_differs_by_piece: 2);
