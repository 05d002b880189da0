//! The state and the results of importing a file of products, customers, codes or drops.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Author, CampaignId, ColumnMapping, CustomerId, FileColumns, ImportId, MappingEffects, Scope, Timestamp};

words! {
    pub enum ImportKind {
        Products,
        Customers,
        Codes,
        Drops,
    }
}

impl ImportKind {
    /// A calendar of drops is smaller than other files, because its check keeps every row's period in memory.
    pub fn max_rows(self) -> usize {
        if self == Self::Drops { 100_000 } else { Import::MAX_ROWS }
    }

    pub fn scope(self) -> Scope {
        if self == Self::Customers { Scope::Customers } else { Scope::Catalogue }
    }
}

words! {
    pub enum ImportStatus {
        Checking,
        /// The import failed, and nothing was changed.
        Failed,
        Applying,
        Done,
        /// Some rows were skipped, because they had become invalid or no longer matched the preview.
        DoneWithErrors,
    }
}

impl ImportStatus {
    pub fn has_ended(self) -> bool {
        !matches!(self, Self::Checking | Self::Applying)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Import {
    pub id: ImportId,
    pub author: Author,
    pub options: ImportOptions,
    pub status: ImportStatus,
    /// The time until which a preview's file is kept, so that the preview can be confirmed or mapped again.
    pub kept_until: Option<Timestamp>,
    /// Whether a preview has stored what each row would change. Confirming the preview then makes only those changes.
    /// If this is false, the import is checked before it is applied.
    pub is_pinned: bool,
    /// Increases with each new mapping, so that a confirmation can say which preview the operator saw.
    pub revision: u32,
    /// The number of rows, not counting the header and empty rows.
    pub rows: usize,
    /// The number of rows checked so far. Once the import is being applied, the number of rows applied so far.
    pub processed: usize,
    pub ignored_columns: Vec<String>,
    pub file_columns: FileColumns,
    /// The row that is most likely the header, if a preview recognized no column name. The row might contain a
    /// customer's data or a code instead. So only the mapping form shows the row, and the row is removed with the file.
    pub possible_header: Vec<String>,
    pub mapping_effects: MappingEffects,
    pub findings: Findings,
}

impl Import {
    pub const MAX_ROWS: usize = 1_000_000;
    pub const MAX_BYTES: usize = 100 << 20;

    pub fn can_be_confirmed(&self, now: Timestamp) -> bool {
        self.status == ImportStatus::Done && self.kept_until.is_some_and(|end| now < end)
    }

    pub fn has_file(&self) -> bool {
        !self.status.has_ended() || self.kept_until.is_some()
    }

    /// Records that the file is no longer kept. The preview can then be neither confirmed nor mapped again.
    pub fn give_up_file(&mut self) {
        self.kept_until = None;
        self.possible_header.clear();
    }

    /// Removes the data of erased customers. It is unknown which cell of `possible_header` is an id or an address, or
    /// how that cell is spelled, so any erasure clears all of `possible_header`.
    pub fn erase(&mut self, is_erased: impl Fn(&CustomerId) -> bool) {
        self.findings.erase(is_erased);
        self.possible_header.clear();
    }

    /// The columns of the file from which a mapping can choose.
    pub fn names_to_map(&self) -> &[String] {
        if self.file_columns.names.is_empty() { &self.possible_header } else { &self.file_columns.names }
    }

    /// Whether it is a preview whose file can be checked again with another mapping.
    pub fn can_be_mapped(&self, now: Timestamp) -> bool {
        let is_kept = self.kept_until.is_some_and(|end| now < end);
        self.status.has_ended() && is_kept && !self.names_to_map().is_empty()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ImportOptions {
    pub kind: ImportKind,
    pub dry_run: bool,
    pub allow_decrease: bool,
    /// This flag and the next are serialized only if they are true, for the same reason as `mapping`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub allow_resubscribe: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub allow_unblock: bool,
    pub campaign: Option<CampaignId>,
    pub encoding: Option<String>,
    /// An empty mapping is not serialized, so that an idempotency key from an earlier release still matches its upload.
    #[serde(default, skip_serializing_if = "ColumnMapping::is_empty")]
    pub mapping: ColumnMapping,
    /// The time zone that applies when a time in the file has no offset.
    pub time_zone: String,
}

/// What the rows changed, or would change. The findings contain no coupon codes, and only `changes` has customer data.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Findings {
    pub created: usize,
    pub updated: usize,
    pub unchanged: usize,
    /// The first 1,000 errors.
    pub errors: Vec<RowError>,
    pub error_count: usize,
    /// The first 100 rows that create or change something.
    pub changes: Vec<RowChange>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct RowError {
    /// The row number as a spreadsheet shows it. Null for an error that concerns the whole file.
    pub row: Option<u32>,
    pub column: Option<String>,
    pub message: String,
}

impl RowError {
    pub fn new(row: u32, column: &str, message: impl ToString) -> Self {
        Self { row: Some(row), column: Some(column.into()), message: message.to_string() }
    }

    pub fn of_row(row: u32, message: impl ToString) -> Self {
        Self { row: Some(row), ..Self::of_file(message) }
    }

    pub fn of_file(message: impl ToString) -> Self {
        Self { row: None, column: None, message: message.to_string() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct RowChange {
    pub row: u32,
    pub description: String,
    /// The customer whom the row is about. The id is removed when that customer is erased.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub customer_id: Option<CustomerId>,
}

/// What a row does, in words.
#[derive(Default, Serialize)]
pub struct EffectText {
    pub text: String,
    /// The customer whose data the text quotes.
    pub customer: Option<CustomerId>,
}

impl From<String> for EffectText {
    fn from(text: String) -> Self {
        Self { text, customer: None }
    }
}

/// What one valid row does.
#[derive(Serialize)]
pub enum Effect {
    Creates(EffectText),
    Changes(EffectText),
    Nothing,
}

impl Findings {
    const MAX_ERRORS: usize = 1_000;
    const MAX_CHANGES: usize = 100;

    pub fn add(&mut self, row: u32, verdict: Result<Effect, Vec<RowError>>) {
        let (count, description) = match verdict {
            Ok(Effect::Creates(what)) => (&mut self.created, Some(what)),
            Ok(Effect::Changes(what)) => (&mut self.updated, Some(what)),
            Ok(Effect::Nothing) => (&mut self.unchanged, None),
            Err(errors) => return errors.into_iter().for_each(|error| self.add_error(error)),
        };
        *count += 1;
        if self.lists_more_changes() {
            self.changes.extend(description.map(|it| RowChange {
                row,
                description: it.text,
                customer_id: it.customer,
            }));
        }
    }

    pub fn lists_more_changes(&self) -> bool {
        self.changes.len() < Self::MAX_CHANGES
    }

    pub fn erase(&mut self, is_erased: impl Fn(&CustomerId) -> bool) {
        for change in self.changes.iter_mut().filter(|change| change.customer_id.as_ref().is_some_and(&is_erased)) {
            (change.description, change.customer_id) = ("A customer who has been erased".into(), None);
        }
    }

    /// Errors may be added in any order. The list stays sorted by row.
    pub fn add_error(&mut self, error: RowError) {
        self.error_count += 1;
        self.errors.insert(self.errors.partition_point(|other| other.row <= error.row), error);
        self.errors.truncate(Self::MAX_ERRORS);
    }
}
