//! Values a new piece from Rust: `cargo run --release --example value_a_piece -- KN`.

use pawnbroker_analysis::{Experiment, Goal, Values};
use pawnbroker_engine::Rules;
use pawnbroker_selfplay::{Asset, Control, Imbalance};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let moves = std::env::args().nth(1).unwrap_or("KN".into());
    let rules = Rules::load("chess")?.with_piece('X', &moves)?;

    let mut experiment = Experiment::new(&rules);
    experiment.also.push(Asset::parse(&rules, "X")?);
    experiment.targets.push(Imbalance::between(&rules, "X", "")?);
    experiment.nodes = 500;
    let mut goal = Goal::default();
    goal.precision = Some(0.3);

    let (folder, control) = (tempfile::tempdir()?, Control::new(None, Default::default())?);
    let (_, evidence) = experiment.run(&folder, goal, &control, &mut |_| {})?;
    let values = Values::new(&evidence, None)?;
    let worth = values.values["X"].ok_or("the unit has no clear effect")?;
    println!("{moves} is worth {:.2} [{:.2}, {:.2}] at {}", worth.value, worth.low, worth.high, values.unit);
    Ok(())
}
