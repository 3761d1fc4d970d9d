//! The attacks of cannons, nightriders, lame leapers and all other pieces that are not sums of rook, bishop and knight.

use super::accumulator::Context;
use super::phased::Phased;
use super::terms::{Term, Trace};
use crate::bits::Bits;
use crate::color::{ByColor, Color};
use crate::cpu::tuned;
use crate::tables::Slides;

pub(super) struct Irregular<B> {
    /// For White.
    pub score: Phased,
    pub attacks: ByColor<B>,
}

impl<B: Bits> Irregular<B> {
    /// `majors` are the pieces of both sides that are worth harrying.
    #[inline(never)]
    pub fn of(context: &Context<'_, B>, majors: B, trace: &mut impl Trace) -> Irregular<B> {
        let Context { board, tables, weights } = *context;
        tuned!(tables.cpu, |cpu| {
            let (view, terrain) = (board.view(tables, board.occupied()), &board.terrain);
            let slides = Slides::new(&tables.geometry, cpu, view.blockers());
            let mut all = Irregular { score: Phased::default(), attacks: ByColor::default() };
            for color in Color::BOTH {
                let (ours, mut score, mut attacked) = (board.side(color), Phased::default(), B::EMPTY);
                let (open, empty, prey) = (!ours, !view.occupied, majors & !ours);
                for &(kind, usual_reach) in &weights.irregular {
                    let (table, men) = (&tables.pieces[kind.of(color)], board.of_kind(kind) & ours);
                    let (mut reach, mut harriers) = (0, 0);
                    for from in men.squares() {
                        let (moves, attacks) = if table.walks.is_empty() && !terrain.disturbs(from) {
                            slides.with_leaps(table, from)
                        } else {
                            let targets = view.targets(cpu, table, from, &board.moved, B::ALL, true);
                            (targets.moves, targets.captures)
                        };
                        reach += (attacks & open | moves & empty).count() as i32 - usual_reach;
                        harriers += i32::from((attacks & prey).any());
                        attacked |= attacks;
                    }
                    score += trace.weigh(&weights.terms, Term::Reach.of(kind), color, reach);
                    score += trace.weigh(&weights.terms, Term::Menace.of(kind), color, harriers);
                }
                all.score += score / Term::Reach.fineness() * color.sign();
                all.attacks[color] = attacked;
            }
            all
        })
    }
}
