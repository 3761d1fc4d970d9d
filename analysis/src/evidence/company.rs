//! The company that a surplus keeps: how the armies of a game differ from those of its array.
//!
//! A trade from the array leaves each side its own men, less what the other has extra. Every term here is then nothing,
//! so a piece's plain coefficient is its price in such a trade. A piece that the array lacks is first given to both.

use pawnbroker_engine::{Color, PieceValues, Position};
use pawnbroker_selfplay::{Asset, Imbalance};

use crate::fit::{CompanyTerm, Parameters, Term};

/// A kind of man, on the board or in hand.
#[derive(Clone)]
struct Man {
    asset: Asset,
    /// The place of its coefficient.
    place: usize,
    /// What it is taken to be worth, on any scale. A pawn has nothing here.
    value: Option<f64>,
    /// That as a share of the strongest piece's, and its place from the weakest piece to the strongest, in sixteenths.
    worth: i32,
    strength: Option<i32>,
    /// How many White and Black have in the array.
    in_array: [i32; 2],
}

/// How many of each kind of man White and Black have.
pub(crate) type Armies = Vec<[i32; 2]>;

#[derive(Clone)]
pub(crate) struct Company {
    men: Vec<Man>,
}

fn count(position: &Position, asset: Asset) -> [i32; 2] {
    Color::BOTH.map(|color| match asset {
        Asset::Piece(kind) => position.count(kind.of(color)) as i32,
        Asset::Held(kind) => position.in_hand(kind.of(color)) as i32,
        _ => 0,
    })
}

/// One kind of man in one game.
struct Change<'a> {
    man: &'a Man,
    /// How many more than in the array each side has.
    further: [i32; 2],
}

impl Change<'_> {
    /// White's, beyond any that the array gives it.
    fn surplus(&self) -> i32 {
        self.further[0] - self.further[1]
    }

    /// The side that has the surplus.
    fn holder(&self) -> usize {
        usize::from(self.surplus() < 0)
    }
}

impl Company {
    /// The pieces are weighed by their mobility.
    pub fn new(base: &Position, parameters: &Parameters) -> Company {
        let rules = base.rules();
        let derived = PieceValues::derived(rules);
        let man = |(place, asset)| {
            let (Asset::Piece(kind) | Asset::Held(kind)) = asset else { return None };
            let value = (!rules.is_pawn(kind)).then(|| f64::from(derived.get(kind)));
            Some(Man { asset, place, value, worth: 0, strength: None, in_array: count(base, asset) })
        };
        Company { men: parameters.indexed().filter_map(man).collect() }.weighed_by(&[])
    }

    /// The same with the pieces weighed by these values, which are by the place of their coefficients.
    pub fn weighed_by(&self, values: &[(usize, f64)]) -> Company {
        let mut men = self.men.clone();
        for man in men.iter_mut().filter(|man| man.value.is_some()) {
            man.value = values.iter().find(|value| value.0 == man.place).map(|value| value.1.max(0.0)).or(man.value);
        }
        let pieces = men.iter().filter_map(|man| man.value);
        let weakest = pieces.clone().fold(f64::INFINITY, f64::min);
        let strongest = pieces.fold(0.0, f64::max);
        let in_parts = |part: f64, whole: f64| (f64::from(CompanyTerm::WHOLE) * part / whole.max(1e-9)).round() as i32;
        for man in &mut men {
            man.worth = man.value.map_or(0, |value| in_parts(value, strongest));
            man.strength = man.value.map(|value| in_parts(value - weakest, strongest - weakest));
        }
        Company { men }
    }

    pub fn armies_in(&self, start: &Position) -> Armies {
        self.men.iter().map(|man| count(start, man.asset)).collect()
    }

    /// The armies that an imbalance leads to where there is room for every man. A surplus of pieces is made by adding
    /// them, or else as in a trade from the array.
    pub fn armies_for(&self, imbalance: &Imbalance, by_adding: bool) -> Armies {
        let with_surplus = |man: &Man| {
            let surplus = imbalance.get(man.asset);
            let holder = usize::from(surplus < 0);
            let mut armies = man.in_array;
            let removed = if by_adding && man.strength.is_some() { 0 } else { surplus.abs().min(armies[1 - holder]) };
            armies[1 - holder] -= removed;
            armies[holder] += surplus.abs() - removed;
            armies
        };
        self.men.iter().map(with_surplus).collect()
    }

    fn changes(&self, armies: &Armies) -> Vec<Change<'_>> {
        let change = |(man, counts): (_, &[i32; 2])| {
            let &Man { in_array, .. } = man;
            let mut change = Change { man, further: [0, 1].map(|side| counts[side] - in_array[side]) };
            let holder = change.holder();
            if change.surplus() != 0 && in_array[holder] == 0 && counts[holder] > 0 {
                change.further = change.further.map(|further| further - 1);
            }
            change
        };
        self.men.iter().zip(armies).map(change).filter(|change| change.further != [0, 0]).collect()
    }

    /// Whether a side has been given pieces to make its surplus.
    pub fn is_added(&self, armies: &Armies) -> bool {
        let is_added = |it: &Change<'_>| it.man.strength.is_some() && it.surplus() != 0 && it.further[it.holder()] > 0;
        self.changes(armies).iter().any(is_added)
    }

    /// White's count of each term.
    pub fn terms(&self, armies: &Armies) -> [(Term, i32); 4] {
        let changes = self.changes(armies);
        let pieces = || changes.iter().filter_map(|change| Some((change, change.man.strength?)));
        let count = |term| match term {
            // A piece gains against each further enemy that is stronger, and loses against each that is weaker.
            CompanyTerm::Levelling => pieces()
                .map(|(ours, strength)| {
                    let enemy = 1 - ours.holder();
                    let gains =
                        pieces().map(|(theirs, their_strength)| theirs.further[enemy] * (their_strength - strength));
                    ours.surplus() * gains.sum::<i32>()
                })
                .sum(),
            // The array's last copy counts for nothing, the next for one, and the one before it for minus one.
            CompanyTerm::Copies => pieces()
                .map(|(change, _)| {
                    let [white, black] = change.further.map(|further| further * (further + 1) / 2);
                    change.man.worth * (white - black)
                })
                .sum(),
            CompanyTerm::Pawns => {
                let pawns = changes.iter().filter(|change| change.man.strength.is_none()).map(Change::surplus);
                let further = pieces().map(|(change, _)| change.man.worth * change.further[change.holder()]);
                pawns.sum::<i32>() * further.sum::<i32>()
            }
            // It takes five pieces, unevenly shared, for this to count. No imbalance that measures a value has it.
            CompanyTerm::Outnumbered => {
                let [white, black] = [1, -1].map(|sign| {
                    let held = pieces().map(|(change, strength)| ((sign * change.surplus()).max(0), strength));
                    held.fold((0, 0), |(men, sum), (copies, strength)| (men + copies, sum + copies * strength))
                });
                let (fewer, their_strength) = white.min(black);
                (white.0 - black.0) * (fewer - 1).max(0) * their_strength / fewer.max(1)
            }
        };
        CompanyTerm::ALL.map(|term| (Term::Company(term), count(term)))
    }
}

#[cfg(test)]
mod tests {
    use pawnbroker_engine::Rules;

    use super::*;

    fn counts_by(values: &[(char, f64)], imbalance: &str, by_adding: bool) -> [i32; 4] {
        let rules = Rules::load("chess").unwrap().with_piece('X', "KN").unwrap();
        let parameters = Parameters::new(rules.kinds().filter(|&kind| rules.is_tradable(kind)).map(Asset::Piece));
        let place = |letter| parameters.index(Asset::Piece(rules.kind(letter).unwrap())).unwrap();
        let values: Vec<_> = values.iter().map(|&(letter, value)| (place(letter), value)).collect();
        let company = Company::new(&rules.start(), &parameters).weighed_by(&values);
        let armies = company.armies_for(&Imbalance::parse(&rules, imbalance).unwrap(), by_adding);
        company.terms(&armies).map(|(_, count)| count)
    }

    fn counts(imbalance: &str, by_adding: bool) -> [i32; 4] {
        counts_by(&[], imbalance, by_adding)
    }

    #[test]
    fn the_terms_follow_the_values_and_not_the_letters() {
        let strong_knight = [('N', 9.0), ('B', 3.0), ('R', 5.0), ('X', 7.0), ('Q', 3.0)];
        assert_eq!(counts_by(&strong_knight, "N v Q", true)[0], -2 * CompanyTerm::WHOLE);
    }

    #[test]
    fn only_a_surplus_of_several_pieces_is_outnumbered() {
        let outnumbered = ["Q v 3N", "2Q v 2R", "2Q v 5N", "7N v 3Q"].map(|trade| counts(trade, false)[3]);
        assert_eq!(outnumbered, [0, 0, -3, 8].map(|count| count * CompanyTerm::WHOLE));
    }

    #[test]
    fn a_trade_of_single_pieces_from_the_array_has_no_company() {
        for trade in ["Q v R+B", "R v N+2P", "Q+P v R+B+N", "X v R", "X+N v Q", "N v -"] {
            assert_eq!(counts(trade, false), [0; 4], "{trade}");
        }
    }

    #[test]
    fn an_added_queen_is_a_second_copy_and_faces_more_lesser_pieces() {
        let [levelling, copies, pawns, _] = counts("Q v N+P", true);
        assert_eq!(levelling, -2 * CompanyTerm::WHOLE);
        assert!(0 < copies && copies < CompanyTerm::WHOLE && pawns < -CompanyTerm::WHOLE, "{copies}, {pawns}");
        assert_eq!(counts("N+P v Q", true), [-levelling, -copies, -pawns, 0]);
    }
}
