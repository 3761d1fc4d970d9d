//! Following the movements that are neither plain leaps nor plain slides.

use super::view::View;
use crate::bits::Bits;
use crate::cpu::{Cpu, seldom};
use crate::definition::betza::Gait;
use crate::square::Square;
use crate::tables::Slides;
use crate::tables::walks::{Stride, Walk};

impl<B: Bits> View<'_, B> {
    #[inline(always)]
    fn stride(&self, stride: &Stride, from: Square, blockers: &B) -> Option<Square> {
        let to = stride.next[from.index()]?;
        for &delta in &stride.lame_path {
            if blockers.has(from.plus(delta)) {
                return None;
            }
        }
        self.terrain.allows_leap(&self.tables.geometry, from, to, &self.occupied).then_some(to)
    }

    #[inline(always)]
    fn is_screen(&self, square: Square) -> bool {
        self.occupied.has(square)
            && !(self.terrain.present && (self.terrain.forts.has(square) || self.terrain.water.has(square)))
    }

    /// Calls `land` with every square that a walk can end on in one direction, whatever stands there.
    #[inline(always)]
    fn follow(&self, walk: &Walk<B>, stride: &Stride, from: Square, blockers: &B, mut land: impl FnMut(Square)) {
        let (mut square, gait) = (from, walk.movement.gait);
        let mut may_land = matches!(gait, Gait::Plain | Gait::Lame);
        for _ in 0..walk.movement.range {
            let Some(next) = self.stride(stride, square, blockers) else { break };
            square = next;
            if may_land {
                land(square);
                if gait == Gait::Grasshop || blockers.has(square) {
                    break;
                }
            } else if self.is_screen(square) {
                may_land = true;
            } else if blockers.has(square) {
                break;
            }
        }
    }

    #[inline(always)]
    fn leg(&self, walk: &Walk<B>, from: Square) -> B {
        self.terrain.allowed_leaps(&self.tables.geometry, from, walk.legs[from.index()], self.occupied)
    }

    #[inline(always)]
    fn two_legs(&self, walk: &Walk<B>, from: Square) -> B {
        let mut reached = B::EMPTY;
        for halt in (self.leg(walk, from) & !self.blockers()).squares() {
            reached |= self.leg(walk, halt);
        }
        reached
    }

    /// Follows all of a walk's rays at once, unless terrain might forbid one of its leaps.
    #[inline(always)]
    fn ride(&self, cpu: Cpu, walk: &Walk<B>, from: Square) -> Option<B> {
        let (geometry, terrain, rays) = (&self.tables.geometry, self.terrain, walk.rays.get(from.index())?);
        let mut crossed = Slides::new(geometry, cpu, self.blockers()).rider(rays);
        let mut landings = crossed;
        if walk.movement.gait == Gait::Hop {
            let screens = crossed & self.occupied & !(terrain.forts | terrain.water);
            crossed = Slides::new(geometry, cpu, self.blockers() ^ screens).rider(rays);
            landings ^= crossed;
        }
        let may_be_stopped =
            seldom(terrain.present) && !walk.on_lines && ((crossed | B::only(from)) & terrain.disturbed).any();
        (!may_be_stopped).then_some(landings)
    }

    #[inline(never)]
    fn bent_walk(&self, walk: &Walk<B>, from: Square) -> B {
        let (blockers, mut reached) = (self.blockers() & !B::only(from), B::EMPTY);
        for path in &walk.paths[from.index()] {
            let mut last = from;
            for (place, &square) in path.squares.iter().enumerate() {
                if !self.terrain.allows_leap(&self.tables.geometry, last, square, &self.occupied) {
                    break;
                }
                reached |= if place >= path.lead { B::only(square) } else { B::EMPTY };
                if blockers.has(square) {
                    break;
                }
                last = square;
            }
        }
        reached
    }

    /// Every square that a walk can end on, and perhaps some outside its span.
    #[inline(always)]
    fn walk(&self, cpu: Cpu, walk: &Walk<B>, from: Square) -> B {
        if let Some(landings) = self.ride(cpu, walk, from) {
            return landings;
        }
        if walk.movement.gait == Gait::TwoLeg {
            return self.two_legs(walk, from);
        }
        if seldom(walk.movement.gait == Gait::Bent) {
            return self.bent_walk(walk, from);
        }
        let (blockers, mut reached) = (self.blockers(), B::EMPTY);
        for stride in &walk.strides {
            self.follow(
                walk,
                stride,
                from,
                &blockers,
                #[inline(always)]
                |square| reached |= B::only(square),
            );
        }
        reached
    }

    /// Whether a walk can end on `to`, which must be in its span. Only the direction that leads there is followed.
    #[inline(always)]
    pub fn walks_to(&self, walk: &Walk<B>, from: Square, to: Square) -> bool {
        let (geometry, blockers, gait) = (&self.tables.geometry, self.blockers(), walk.movement.gait);
        if gait == Gait::Hop && walk.on_lines {
            let obstacles = geometry.between(from, to) & blockers;
            return obstacles.count() == 1 && (obstacles & (self.terrain.forts | self.terrain.water)).is_empty();
        }
        if seldom(gait == Gait::Bent) {
            return self.bent_walk(walk, from).has(to);
        }
        if gait == Gait::TwoLeg {
            return self.two_legs(walk, from).has(to);
        }
        let ((dx, dy), mut reached) = (geometry.offset(from, to), false);
        for stride in &walk.strides {
            let (x, y) = stride.offset;
            if x * dy == y * dx && x * dx + y * dy > 0 {
                self.follow(
                    walk,
                    stride,
                    from,
                    &blockers,
                    #[inline(always)]
                    |square| reached |= square == to,
                );
            }
        }
        reached
    }

    /// Those of the candidates that a walk can end on. They must be in its span, and there must be one.
    #[inline(always)]
    pub(super) fn walks_among(&self, cpu: Cpu, walk: &Walk<B>, from: Square, candidates: B) -> B {
        let mut others = candidates;
        let first = others.take_lowest();
        if others.any() {
            return self.walk(cpu, walk, from) & candidates;
        }
        if self.walks_to(walk, from, first) { candidates } else { B::EMPTY }
    }
}
