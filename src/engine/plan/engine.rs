//! The questions that the engine answers about a move puzzle.

use super::explore::Explorer;
use super::lineup::Lineup;
use super::packing::Layout;
use super::space::Space;
use super::{Context, Statistics, Step, Visitor};
use crate::diagnostic::Halt;
use crate::model::moves::MoveModel;
use num_bigint::BigUint;
use std::sync::Arc;

/// A search of one model. It keeps what it has found for later questions.
pub struct PlanEngine {
    pub(super) space: Arc<Space>,
    pub(super) context: Context,
    /// None at first, and after a stop or a mistake has left a search half done.
    lineup: Option<Lineup>,
    statistics: Statistics,
}

impl PlanEngine {
    pub fn new(model: MoveModel, context: Context) -> Self {
        let layout = Layout::new(&model.variables);
        PlanEngine {
            space: Space::new(model, layout, context.stop.clone()).into(),
            context,
            lineup: None,
            statistics: Statistics::default(),
        }
    }

    fn settle(&mut self, needs_all: bool) -> Result<(&Lineup, &Context), Halt> {
        let mut lineup = self.lineup.take().map_or_else(|| Lineup::new(&self.space, self.context.tuning), Ok)?;
        let outcome = lineup.settle(needs_all, &self.context);
        self.statistics.clone_from(&lineup.statistics);
        outcome.map(|()| (&*self.lineup.insert(lineup), &self.context))
    }

    /// The cost of the cheapest plans, if there are any.
    pub fn best(&mut self) -> Result<Option<u64>, Halt> {
        Ok(self.settle(false)?.0.best())
    }

    pub fn count(&mut self) -> Result<BigUint, Halt> {
        Ok(self.settle(true)?.0.verdict.clone().and_then(|verdict| verdict.1).unwrap_or_default())
    }

    /// Any one of the cheapest plans.
    pub fn one(&mut self) -> Result<Option<Vec<Step>>, Halt> {
        let (lineup, context) = self.settle(false)?;
        match (&lineup.plan, lineup.best()) {
            (Some(plan), _) => Ok(Some(plan.0.clone())),
            (None, best) => best.map_or(Ok(None), |_| lineup.sweeper.one(context)),
        }
    }

    /// Visits the cheapest plans in the order of their actions.
    pub fn list(&mut self, visit: &mut Visitor) -> Result<(), Halt> {
        let (lineup, context) = self.settle(true)?;
        lineup.best().map_or(Ok(()), |_| lineup.sweeper.list(context, visit))
    }

    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Another search of the same model.
    #[must_use]
    pub fn anew(&self, context: Context) -> Self {
        PlanEngine { space: self.space.clone(), context, lineup: None, statistics: Statistics::default() }
    }

    pub fn explorer(&self, context: Context) -> Explorer {
        Explorer::new(self.space.model.clone(), context)
    }

    pub fn statistics(&self) -> &Statistics {
        &self.statistics
    }

    pub fn words_per_state(&self) -> usize {
        self.space.layout.words
    }
}
