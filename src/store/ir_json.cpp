#include "store/ir_json.h"

#include "store/ir_fields.h"

#include <bit>
#include <stdexcept>

namespace f90cuda::store {
namespace {

namespace json = llvm::json;

template <class T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

/// Numbers nodes in the order in which they are first met.
template <class Node> struct Table {
  std::vector<const Node *> nodes;
  std::map<const Node *, std::int64_t> indices;
  json::Array written;

  json::Value indexOf(const Node *node) {
    if (!node) return nullptr;
    const auto [entry, isNew] = indices.try_emplace(node, nodes.size());
    if (isNew) nodes.push_back(node);
    return entry->second;
  }
  const Node *nextUnwritten() const {
    return written.size() < nodes.size() ? nodes[written.size()] : nullptr;
  }
};

class UnitWriter {
public:
  UnitWriter(const ir::Procedure &root, Detail detail) : root_(root), detail_(detail) {}

  json::Value unit() {
    write(&root_);
    while (true) {
      if (const ir::Procedure *procedure = procedures_.nextUnwritten())
        procedures_.written.push_back(writeProcedure(*procedure));
      else if (const ir::Variable *variable = variables_.nextUnwritten())
        variables_.written.push_back(write(*variable));
      else if (const ir::DerivedType *type = types_.nextUnwritten())
        types_.written.push_back(write(*type));
      else
        break;
    }
    return json::Object{{"procedures", std::move(procedures_.written)},
                        {"variables", std::move(variables_.written)},
                        {"types", std::move(types_.written)}};
  }

private:
  const ir::Procedure &root_;
  Detail detail_;
  Table<ir::Procedure> procedures_;
  Table<ir::Variable> variables_;
  Table<ir::DerivedType> types_;

  /// Most fields are null, false, zero or empty by default, and are left out while they are.
  template <class T> static bool isDefault(const T &value) {
    if constexpr (requires { value.empty(); })
      return value.empty();
    else if constexpr (requires { !value; })
      return !value;
    else if constexpr (std::is_same_v<T, ir::Value>)
      return value == ir::Value();
    else
      return false;
  }

  /// A node is a list of names and values in turn, because each of LLVM's JSON objects takes 4 KB.
  auto fieldsInto(json::Array &record) {
    return [this, &record]<class T>(const char *name, const T &value) {
      const bool isIgnored = std::is_same_v<T, ir::Location> && detail_ == Detail::Meaning;
      if (isIgnored || isDefault(value)) return;
      record.push_back(name);
      record.push_back(this->write(value));
    };
  }

  json::Value writeProcedure(const ir::Procedure &procedure) {
    const ir::Procedure *enclosing = &procedure;
    while (enclosing && enclosing != &root_) enclosing = enclosing->host;
    json::Array record;
    identityFields(procedure, fieldsInto(record));
    if (enclosing || detail_ == Detail::Everything) interfaceFields(procedure, fieldsInto(record));
    if (enclosing) bodyFields(procedure, fieldsInto(record));
    return record;
  }

  json::Value write(const ir::Procedure *node) { return procedures_.indexOf(node); }
  json::Value write(const ir::Variable *node) { return variables_.indexOf(node); }
  json::Value write(const ir::DerivedType *node) { return types_.indexOf(node); }
  json::Value write(const ir::ExprPtr &expr) { return expr ? write(*expr) : nullptr; }
  static json::Value write(const std::string &text) { return bytesToText(text); }

  /// Reals go as their bits, because JSON has no infinities, NaNs or negative zero.
  static json::Value write(const ir::Value &value) {
    const auto bits = [](double real) { return std::bit_cast<std::int64_t>(real); };
    if (const auto *real = std::get_if<double>(&value)) return json::Array{bits(*real)};
    if (const auto *z = std::get_if<std::complex<double>>(&value))
      return json::Array{bits(z->real()), bits(z->imag())};
    if (const auto *text = std::get_if<std::string>(&value)) return write(*text);
    return std::get<std::int64_t>(value);
  }

  template <class T> json::Value write(const std::vector<T> &items) {
    json::Array array;
    for (const T &item : items) array.push_back(write(item));
    return array;
  }

  template <class T> json::Value write(const T &node) {
    if constexpr (Number<T>) {
      return static_cast<std::int64_t>(node);
    } else {
      json::Array record;
      fields(node, fieldsInto(record));
      return record;
    }
  }
};

template <class Maybe> decltype(auto) expect(const Maybe &maybe) {
  if (!maybe) throw std::runtime_error("its IR is malformed");
  if constexpr (std::is_pointer_v<Maybe>)
    return *maybe;
  else
    return typename Maybe::value_type(*maybe);
}

class UnitReader {
public:
  explicit UnitReader(NodeMap nodeMap) : nodeMap_(std::move(nodeMap)) {}

  void unit(const json::Object &tables, ir::Program &program, ir::Procedure &root) {
    const json::Array &procedures = expect(tables.getArray("procedures"));
    if (procedures.empty()) throw std::runtime_error("its IR is empty");
    nodeMap_.procedures.resize(procedures.size());
    nodeMap_.procedures.front() = &root;
    // Entries refer to each other in circles, so all of them need an address before any is read.
    const auto newProcedures = allocate(procedures, nodeMap_.procedures, program.procedures);
    const auto newVariables =
        allocate(expect(tables.getArray("variables")), nodeMap_.variables, program.variables);
    const auto newTypes = allocate(expect(tables.getArray("types")), nodeMap_.types, program.types);
    root = {};
    read(procedures.front(), root);
    for (const auto &[entry, node] : newProcedures) read(*entry, *node);
    for (const auto &[entry, node] : newVariables) read(*entry, *node);
    for (const auto &[entry, node] : newTypes) read(*entry, *node);
  }

private:
  NodeMap nodeMap_;

  template <class Node>
  static std::vector<std::pair<const json::Value *, Node *>>
  allocate(const json::Array &table, std::vector<const Node *> &bound, std::deque<Node> &owner) {
    std::vector<std::pair<const json::Value *, Node *>> added;
    bound.resize(table.size());
    for (std::size_t i = 0; i < table.size(); ++i)
      if (!bound[i]) bound[i] = added.emplace_back(&table[i], &owner.emplace_back()).second;
    return added;
  }

  template <class Node>
  static const Node *lookUp(const json::Value &index, const std::vector<const Node *> &table) {
    if (index.getAsNull()) return nullptr;
    const auto position = static_cast<std::size_t>(expect(index.getAsInteger()));
    if (position >= table.size()) throw std::runtime_error("its IR refers to an entry that does not exist");
    return table[position];
  }

  void read(const json::Value &from, const ir::Procedure *&node) { node = lookUp(from, nodeMap_.procedures); }
  void read(const json::Value &from, const ir::Variable *&node) { node = lookUp(from, nodeMap_.variables); }
  void read(const json::Value &from, const ir::DerivedType *&node) { node = lookUp(from, nodeMap_.types); }
  static void read(const json::Value &from, std::string &text) {
    text = textToBytes(expect(from.getAsString()));
  }

  void read(const json::Value &from, ir::ExprPtr &expr) {
    if (from.getAsNull()) return;
    auto node = std::make_shared<ir::Expr>();
    read(from, *node);
    expr = std::move(node);
  }

  void read(const json::Value &from, ir::Value &value) {
    if (from.getAsString()) return read(from, value.emplace<std::string>());
    if (!from.getAsArray()) return read(from, value.emplace<std::int64_t>());
    std::vector<std::int64_t> bits;
    read(from, bits);
    if (bits.size() == 1)
      value.emplace<double>(std::bit_cast<double>(bits[0]));
    else
      value.emplace<std::complex<double>>(std::bit_cast<double>(bits.at(0)),
                                          std::bit_cast<double>(bits.at(1)));
  }

  template <class T> void read(const json::Value &from, std::vector<T> &items) {
    for (const json::Value &item : expect(from.getAsArray())) read(item, items.emplace_back());
  }

  template <class T> void read(const json::Value &from, T &node) {
    if constexpr (Number<T>) {
      node = static_cast<T>(expect(from.getAsInteger()));
    } else {
      const json::Array &record = expect(from.getAsArray());
      fields(node, [&](llvm::StringRef name, auto &field) {
        for (std::size_t i = 0; i + 1 < record.size(); i += 2)
          if (record[i].getAsString() == name) this->read(record[i + 1], field);
      });
    }
  }
};

} // namespace

json::Value writeUnit(const ir::Procedure &procedure, Detail detail) {
  return UnitWriter(procedure, detail).unit();
}

void readUnit(const json::Value &unit, NodeMap nodeMap, ir::Program &program, ir::Procedure &root) {
  UnitReader(std::move(nodeMap)).unit(expect(unit.getAsObject()), program, root);
}

std::string unitLayout() {
  std::string layout;
  const auto add = [&](auto... numbers) {
    ((layout += "." + std::to_string(static_cast<int>(numbers))), ...);
  };
  add(ir::Op::Unknown, ir::Kind::Unknown, ir::Category::Other, ir::Storage::Temporary, ir::Shape::AssumedRank,
      ir::ProcedureKind::Interface);
  add(sizeof(ir::Expr), sizeof(ir::Stmt), sizeof(ir::Variable), sizeof(ir::DerivedType),
      sizeof(ir::Procedure));
  return layout;
}

std::string bytesToText(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    if (byte >= 0x80) text += static_cast<char>(0xc0 | byte >> 6);
    text += static_cast<char>(byte >= 0x80 ? byte & 0xbf : byte);
  }
  return text;
}

std::string textToBytes(std::string_view text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const unsigned char first = text[i];
    const bool isPair = first >= 0x80 && i + 1 < text.size();
    bytes += static_cast<char>(isPair ? first << 6 | (text[++i] & 0x3f) : first);
  }
  return bytes;
}

} // namespace f90cuda::store
