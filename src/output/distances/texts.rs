//! Tables about texts that belong to no split: their dating, and their perplexity.

use crate::distance::Measure;
use crate::model::corpus::{Corpus, Text};
use crate::output::{Cell, Table};
use crate::{Progress, Result};

impl Measure {
    /// For each text, the corpus's groups by how well the models of their training texts predict
    /// it, best first. With rules, all is measured in their spelling. Overlap gives a note.
    pub fn date(&self, corpus: Corpus, texts: Vec<Text>, progress: &dyn Progress) -> Result<Table> {
        let mut table = Table::new(["file", "rank", "group", "perplexity", "percent_above_best"]);
        for ranking in self.rank_groups(corpus, texts, progress)? {
            let best = ranking.fits[0].perplexity;
            for (rank, fit) in (1usize..).zip(ranking.fits) {
                table.push([
                    ranking.text.as_str().into(),
                    rank.into(),
                    fit.group.into(),
                    Cell::Number(fit.perplexity, 3),
                    Cell::Number(100.0 * (fit.perplexity / best - 1.0), 1),
                ]);
            }
        }
        Ok(table)
    }

    /// One row: the perplexity of `test` under a model of `train`, their sizes and their overlap.
    /// With rules, it is measured in their spelling. Overlap gives a note, since whoever names
    /// both sides may well mean them to be the same.
    pub fn perplexity(
        &self,
        train: Vec<Text>,
        test: Vec<Text>,
        progress: &dyn Progress,
    ) -> Result<Table> {
        let mut corpus = Corpus::default();
        let parts = &mut corpus.group_or_new("set").parts;
        parts.train = train;
        parts.test = test;
        let measure = Self {
            only_transcribed: true,
            allow_overlap: true,
            ..self.clone()
        };
        let distances = measure.distances(&corpus, progress)?;
        let score = distances.matrix().score(0, 0);
        let mut table = Table::new([
            "perplexity",
            "train_symbols",
            "test_symbols",
            "unseen_symbols",
            "overlap",
        ]);
        table.push([
            Cell::Number(score.perplexity(), 6),
            distances.matrix().trained_on(0).into(),
            score.symbols.into(),
            score.unseen.into(),
            Cell::Number(distances.matrix().overlap.shares[0][0], 4),
        ]);
        Ok(table)
    }
}
