//! The attacks of cannons, nightriders, lame leapers and all other pieces that are not sums of rook, bishop and knight.

use super::accumulator::Context;
use super::phased::Phased;
use super::terms::{Term, Trace};
use crate::bits::{Bits, Wide};
use crate::color::{ByColor, Color};
use crate::cpu::{Cpu, tuned};
use crate::piece::Piece;
use crate::tables::Slides;

pub(super) struct Irregular<B> {
    /// For White.
    pub score: Phased,
    pub attacks: ByColor<B>,
}

/// What one side's men of one kind attack.
#[derive(Clone, Copy, Default)]
struct Squad<B> {
    men: B,
    /// The squares whose contents all the rest follows from.
    sensed: B,
    attacks: B,
    /// The squares reached beyond the usual number.
    reach: i32,
    /// How many of the men attack a major piece.
    harriers: i32,
}

/// The squads of the position that was scored last. The next differs by a few squares, so on a wide board most of them
/// still hold. Narrower boards do without it.
#[derive(Default)]
pub(super) struct SquadCache {
    /// White's men, Black's, the major pieces, and the men that have moved.
    contents: [Wide; 4],
    /// The forts, the men in them, the river and its open water.
    terrain: [Wide; 4],
    squads: Vec<ByColor<Squad<Wide>>>,
}

/// The same set at another width.
#[inline(always)]
fn resized<A: Bits, B: Bits>(set: A) -> B {
    B::from_words(|word| if word < A::WORDS { set.word(word) } else { 0 })
}

/// Replaces some sets, and gives the squares in which any has changed.
#[inline(always)]
fn renew<B: Bits>(kept: &mut [Wide; 4], sets: [B; 4]) -> Wide {
    let mut changed = Wide::EMPTY;
    for (kept, set) in kept.iter_mut().zip(sets) {
        changed |= *kept ^ resized(set);
        *kept = resized(set);
    }
    changed
}

impl SquadCache {
    /// Moves on to another position, and gives the squares that may have changed.
    #[inline(always)]
    fn advance<B: Bits>(&mut self, context: &Context<'_, B>, majors: B) -> Wide {
        let Context { board, weights, .. } = *context;
        self.squads.resize(weights.irregular.len(), ByColor::default());
        let contents = [board.side(Color::White), board.side(Color::Black), majors, board.moved];
        let changed = renew(&mut self.contents, contents);
        let terrain = &board.terrain;
        let terrain = [terrain.forts, terrain.forts & board.occupied(), terrain.river, terrain.water];
        if renew(&mut self.terrain, terrain).any() { Wide::ALL } else { changed }
    }
}

impl<B: Bits> Squad<B> {
    #[inline(always)]
    fn of(
        cpu: Cpu,
        context: &Context<'_, B>,
        slides: &Slides<'_, B>,
        piece: Piece,
        usual_reach: i32,
        majors: B,
    ) -> Self {
        let Context { board, tables, .. } = *context;
        let (view, table) = (board.view(tables, board.occupied()), &tables.pieces[piece]);
        let (open, empty) = (!board.side(piece.color()), !view.occupied);
        let men = board.of_kind(piece.kind()) & !open;
        let mut squad = Squad { men, sensed: men, ..Squad::default() };
        for from in men.squares() {
            let (moves, attacks) = if table.walks.is_empty() && !board.terrain.disturbs(from) {
                slides.with_leaps(table, from)
            } else {
                let targets = view.targets(cpu, table, from, &board.moved, B::ALL, true);
                (targets.moves, targets.captures)
            };
            squad.reach += (attacks & open | moves & empty).count() as i32 - usual_reach;
            squad.harriers += i32::from((attacks & open & majors).any());
            squad.attacks |= attacks;
            if B::IS_WIDE {
                squad.sensed |= moves | attacks | table.passes.get(from.index()).copied().unwrap_or(B::EMPTY);
            }
        }
        squad
    }

    #[inline(always)]
    fn resized<A: Bits>(&self) -> Squad<A> {
        let Squad { men, sensed, attacks, reach, harriers } = *self;
        Squad { men: resized(men), sensed: resized(sensed), attacks: resized(attacks), reach, harriers }
    }
}

impl<B: Bits> Irregular<B> {
    /// `majors` are the pieces of both sides that are worth harrying.
    #[inline(never)]
    pub fn of(context: &Context<'_, B>, majors: B, cache: &mut SquadCache, trace: &mut impl Trace) -> Irregular<B> {
        let Context { board, tables, weights } = *context;
        tuned!(tables.cpu, |cpu| {
            let slides = Slides::new(&tables.geometry, cpu, board.view(tables, board.occupied()).blockers());
            let changed = if B::IS_WIDE { cache.advance(context, majors) } else { Wide::ALL };
            let mut all = Irregular { score: Phased::default(), attacks: ByColor::default() };
            for color in Color::BOTH {
                let (ours, mut score, mut attacked) = (board.side(color), Phased::default(), B::EMPTY);
                for (place, &(kind, usual_reach)) in weights.irregular.iter().enumerate() {
                    let squad = if B::IS_WIDE {
                        let kept = &mut cache.squads[place][color];
                        if (kept.men ^ resized(board.of_kind(kind) & ours) | kept.sensed & changed).any() {
                            *kept = Squad::of(cpu, context, &slides, kind.of(color), usual_reach, majors).resized();
                        }
                        kept.resized()
                    } else {
                        Squad::of(cpu, context, &slides, kind.of(color), usual_reach, majors)
                    };
                    attacked |= squad.attacks;
                    score += trace.weigh(&weights.terms, Term::Reach.of(kind), color, squad.reach);
                    score += trace.weigh(&weights.terms, Term::Menace.of(kind), color, squad.harriers);
                }
                all.score += score / Term::Reach.fineness() * color.sign();
                all.attacks[color] = attacked;
            }
            all
        })
    }
}
