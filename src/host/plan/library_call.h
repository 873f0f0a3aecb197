// Plans what goes around a call of a routine whose name is in the library table. The name may turn out to be
// that of a procedure of the user's, so this comes on top of what any call needs, behind a test of its
// marker.
#pragma once

#include "facts/library_table.h"
#include "host/plan/file_summary.h"
#include "host/plan/notice.h"

namespace f90cuda::host {

/// What becomes a Message at run time. Values that are not known or not needed are null.
struct BufferPlan {
  int flags = 0;
  facts::Path start;
  std::optional<Notice> rest; ///< Of its array, where there is no count.
  ir::ExprPtr count;
  ir::ExprPtr type;
  ir::ExprPtr communicator;
  ir::ExprPtr root;
  ir::ExprPtr otherType;
  facts::Path counts;
  facts::Path displacements;
};

struct RequestPlan {
  RequestAction action = RequestAction::Post;
  facts::Path start;        ///< Empty if the handles cannot be named.
  ir::ExprPtr ifContiguous; ///< They cannot either if this turns out to be copied.
  ir::ExprPtr count;
};

struct LibraryCall {
  std::string symbol;
  bool isNarrow =
      false; ///< If it is the library's routine, what is here makes it safe. If not, it is foreign.
  bool staysOnHost = false; ///< Even if it is served, as the host gives no notices for one of its arrays.
  std::vector<Notice> arguments;
  std::vector<Notice> unlessServed; ///< The runtime knows better how much of these the call uses.
  std::vector<BufferPlan> buffers;
  std::vector<Notice> unlessLibrary; ///< Of single elements, which `buffers` would fetch a second time.
  std::optional<RequestPlan> requests;
  std::vector<Notice> kept;
  bool keepsEverything = false;
  bool shares = false;
  bool keepsForeignCallback = false;
  std::vector<std::string> keptCallbacks; ///< The symbols of those whose markers have to be asked.
};

/// Nothing if the callee is not listed. `changedMeanwhile` is what the statement changes while it runs, and
/// `hasAfter` says that code after the statement is sure to run.
std::optional<LibraryCall> planLibraryCall(const facts::CallSite &site,
                                           const facts::Modifications &changedMeanwhile, bool hasAfter,
                                           const FileSummary &file);

} // namespace f90cuda::host
