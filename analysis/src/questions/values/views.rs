//! Other views of the counted games, which show whether the model has missed something.

use nalgebra::DVector;

use crate::design::pool::has_single_copies;
use crate::evidence::model::Model;
use crate::evidence::rounds::Counted;
use crate::evidence::schedule::Rung;
use crate::evidence::settings::Method;
use crate::fit::{CompanyTerm, DesignRow, Fit, LackOfFit, Sample, Scale, Term, overrating};

/// The games that the values rest on.
fn small(model: &Model, sample: &Sample) -> Sample {
    sample.filtered(|row| !model.parameters.is_large(row))
}

/// A part of the games cannot tell its company from its values, so it takes the company that all of them show.
fn in_company_of(whole: &Fit, model: &Model, part: Fit) -> Fit {
    let terms = CompanyTerm::ALL.into_iter().filter_map(|term| model.parameters.place(Term::Company(term)));
    part.given(&terms.collect::<Vec<_>>(), whole)
}

/// Whether a part of the games is large enough to show the effect that all of them give the unit. A smaller part shows
/// one only by overrating it, and would then put every value too low, with narrow intervals.
pub(super) fn can_see_unit(part: &Fit, whole: &Fit, scale: Scale) -> bool {
    part.logit(&vec![(scale.unit, 1.0)]).margin() < whole.coefficients[scale.unit]
}

/// The fits of the games where no piece was in surplus twice, and of the others.
pub(super) fn by_copies(model: &Model, counted: &Counted<'_>) -> [Fit; 2] {
    [true, false].map(|is_single| {
        let is_kept = |row: &DesignRow| has_single_copies(model.rules(), &model.parameters, row) == is_single;
        let part = model.fit_rungs(&counted.samples.each_ref().map(|sample| small(model, sample).filtered(is_kept)));
        in_company_of(&counted.fit, model, part)
    })
}

fn made_by(model: &Model, counted: &Counted<'_>, rung: Rung, making: usize) -> Sample {
    small(model, &Sample::pooled(counted.rounds.iter().map(|round| &round.on(rung).by_making[making])))
}

/// The fits of the games whose surplus was made by removing, and by adding; none where that is not told apart.
/// They are of the steering rung, since only that has both.
pub(super) fn by_making(model: &Model, counted: &Counted<'_>) -> Option<[Fit; 2]> {
    let rung = model.steering_rung();
    let has_both = model.method() == Method::Second || model.company.is_some();
    let whole = has_both.then(|| model.fit(counted.on(rung)))?;
    Some([0, 1].map(|making| in_company_of(&whole, model, model.fit(&made_by(model, counted, rung, making)))))
}

/// White's surplus, with each piece counted in sixteenths by some function of its share of the strongest's worth.
fn weighed(model: &Model, values: &DVector<f64>, row: &DesignRow, weight: impl Fn(f64) -> f64) -> f64 {
    let strongest = model.parameters.pieces().map(|index| values[index]).fold(f64::MIN_POSITIVE, f64::max);
    let pieces = row.0.iter().filter(|term| model.parameters.pieces().any(|piece| piece == term.0));
    pieces.map(|&(index, count)| f64::from(count) * weight((values[index] / strongest).clamp(0.0, 1.0))).sum()
}

/// Tests the steering rung, where most games are.
pub(super) fn lack_of_fit(model: &Model, counted: &Counted<'_>) -> Option<LackOfFit> {
    let parameters = &model.parameters;
    let rung = model.steering_rung();
    let sample = &small(model, counted.on(rung));
    let fit = model.fit(sample);
    let with_term = |sample: &Sample, count: &dyn Fn(&DesignRow) -> f64| {
        sample.mapped(|row| {
            let count = (f64::from(CompanyTerm::WHOLE) * count(row)).round() as i32;
            DesignRow(
                row.0.iter().copied().chain([(parameters.len(), count)].into_iter().filter(|_| count != 0)).collect(),
            )
        })
    };
    let strong = |row: &DesignRow| weighed(model, &fit.coefficients, row, overrating);
    let men = |row: &DesignRow| weighed(model, &fit.coefficients, row, |_| 1.0);
    let [removed, added] = [0, 1].map(|making| made_by(model, counted, rung, making));
    let where_added = |count: &dyn Fn(&DesignRow) -> f64| Sample::pooled([&removed, &with_term(&added, count)]);

    let mut patterns = vec![
        ("strong pieces that are added".to_owned(), where_added(&strong)),
        ("large surpluses of strong pieces".to_owned(), with_term(sample, &|row| strong(row) * strong(row).abs())),
        ("large surpluses of men".to_owned(), with_term(sample, &|row| men(row) * men(row).abs())),
    ];
    for (index, asset) in parameters.indexed().filter(|&(index, _)| parameters.pieces().any(|piece| piece == index)) {
        let copies = |row: &DesignRow| row.0.iter().find(|term| term.0 == index).map_or(0.0, |term| f64::from(term.1));
        patterns.push((format!("{} where pieces are added", asset.name(model.rules())), where_added(&copies)));
    }
    patterns.retain(|_| model.method() == Method::Third);
    LackOfFit::of(sample, &fit, parameters, patterns.into_iter(), |row| model.describe(row))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The fit of pairs in which the side with the unit wins both games, or loses both.
    fn fit(won: usize, lost: usize) -> Fit {
        let (mut sample, row) = (Sample::default(), DesignRow(vec![(1, 1)]));
        for scores in std::iter::repeat_n([1.0, 0.0], won).chain(std::iter::repeat_n([0.0, 1.0], lost)) {
            sample.add([row.clone(), row.reversed()], scores);
        }
        Fit::of(&sample, 2)
    }

    #[test]
    fn a_part_that_shows_the_unit_only_by_luck_cannot_see_it() {
        let scale = Scale { unit: 1, worth: 10.0 };
        let (whole, half, lucky) = (fit(2400, 1600), fit(1200, 800), fit(26, 4));
        assert!(lucky.in_units(&vec![(1, 1.0)], scale).is_some());
        assert!(!can_see_unit(&lucky, &whole, scale) && can_see_unit(&half, &whole, scale));
    }
}
