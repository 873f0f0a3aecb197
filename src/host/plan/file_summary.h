// What has to be known of a whole file before any procedure is planned: which procedures are aware, which may
// offload, and which variables can ever be on a device.
#pragma once

#include "facts/modifications.h"
#include "ir/launch_site.h"
#include "ir/remark.h"

namespace f90cuda::host {

/// What a caller knows of a callee.
enum class CalleeKind : std::uint8_t {
  Foreign,
  Quiet,     ///< Aware, and nothing comes to be on a device while it runs.
  Offloads,  ///< Aware, and may offload.
  Elsewhere, ///< In another file: its marker tells.
  Indirect,  ///< Chosen at run time, and looked up then.
};

/// How many elements at the start of an integer array a caller brings back for EntryReads::leadingElements.
constexpr std::int64_t leadingCount = 16;

/// What a procedure's declarations read. No notice can come before them, so its callers give these.
struct EntryReads {
  std::vector<const ir::Variable *> inCommon; ///< Scalars.
  bool leadingElements = false;               ///< Of its dummies, as in `real :: a(lo(1):hi(1))`.
  /// Of a small declared type, as in `real :: a(self%n)`, or of a quiet procedure.
  bool polymorphicDummy = false;
};

class FileSummary {
public:
  FileSummary(const ir::Program &program, const std::vector<ir::LaunchSite> &regions);

  /// The procedures that get notices and regions, in the program's order.
  const std::vector<const ir::Procedure *> &translated() const { return translated_; }
  const std::vector<ir::Remark> &remarks() const { return remarks_; }
  const ir::Source &source() const { return source_; }
  const facts::Aliases &aliases() const { return aliases_; }
  facts::EffectContext contextOf(const ir::Procedure &procedure) const { return {aliases_, procedure}; }

  bool mayOffload(const ir::Procedure &procedure) const { return offloading_.contains(&procedure); }
  bool isAware(const ir::Procedure &procedure) const { return aware_.contains(&procedure); }
  const EntryReads &entryReadsOf(const ir::Procedure &aware) const { return aware_.at(&aware); }
  CalleeKind kindOf(const ir::Expr &call) const;
  const facts::StatementEffects &effectsOf(const ir::Stmt &stmt) const { return effects_.at(&stmt); }
  /// Those of the statement's head and of all that it calls in this file.
  facts::Modifications modificationsOf(const facts::StatementEffects &effects) const;
  const facts::Modifications &modificationsOf(const ir::Procedure &callee) const;

  /// Whether a region or a callee may get hold of the variable.
  bool isExposed(const ir::Variable &variable) const;
  /// Whether the designator's own storage needs a notice before the host uses it.
  bool mayBeResident(const facts::Path &path) const;

private:
  void chooseProcedures(const ir::Program &program);
  void checkSpecifications(const ir::Procedure &procedure);
  void findOffloading(const std::vector<ir::LaunchSite> &regions);
  void findExposed(const std::vector<ir::LaunchSite> &regions);
  bool isReadAhead(const ir::Variable &dummy) const;
  bool mayBeElement(const ir::Variable &scalar) const;

  const ir::Source &source_;
  facts::Aliases aliases_;
  std::vector<const ir::Procedure *> translated_;
  std::map<const ir::Procedure *, EntryReads> aware_;
  std::set<const ir::Procedure *> offloading_;
  std::set<const ir::Variable *> exposed_;
  std::map<const ir::Stmt *, facts::StatementEffects> effects_;
  std::map<const ir::Procedure *, facts::Modifications> ownModifications_;
  std::map<const ir::Procedure *, std::set<const ir::Procedure *>> callees_;
  mutable std::map<const ir::Procedure *, facts::Modifications> allModifications_;
  std::vector<ir::Remark> remarks_;
};

/// Whether its source text is in this file.
bool isDefinedHere(const ir::Procedure &procedure);
/// Whether it is destroyed when its procedure or BLOCK ends.
bool diesWithScope(const ir::Variable &variable);

} // namespace f90cuda::host
