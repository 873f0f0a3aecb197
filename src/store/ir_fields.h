// The fields of the IR's nodes that side files keep. Reading and writing share these lists, so a new field
// needs one line here. What only serves to write host code around the source text is left out.
#pragma once

#include "ir/program.h"

#include <concepts>

namespace f90cuda::store {

template <class Node, class Expected>
concept Is = std::same_as<std::remove_const_t<Node>, Expected>;

void fields(Is<ir::Location> auto &node, auto &&field) {
  field("file", node.file);
  field("line", node.line);
  field("column", node.column);
}

void fields(Is<ir::Type> auto &node, auto &&field) {
  field("category", node.category);
  field("kind", node.kind);
  field("derived", node.derived);
  field("polymorphic", node.polymorphic);
}

void fields(Is<ir::Bounds> auto &node, auto &&field) {
  field("lower", node.lower);
  field("upper", node.upper);
}

void fields(Is<ir::Variable> auto &node, auto &&field) {
  field("name", node.name);
  field("type", node.type);
  field("storage", node.storage);
  field("shape", node.shape);
  field("bounds", node.bounds);
  field("intent", node.intent);
  field("allocatable", node.allocatable);
  field("pointer", node.pointer);
  field("crayPointee", node.isCrayPointee);
  field("target", node.target);
  field("optional", node.optional);
  field("value", node.value);
  field("contiguous", node.contiguous);
  field("volatile", node.isVolatile);
  field("equivalenced", node.equivalenced);
  field("private", node.isPrivate);
  field("inNamelist", node.inNamelist);
  field("coarray", node.isCoarray);
  field("assumedLength", node.hasAssumedLength);
  field("opaqueBytes", node.opaqueBytes);
  field("owner", node.owner);
  field("module", node.module);
  field("commonSymbol", node.commonSymbol);
  field("commonOffset", node.commonOffset);
  field("initial", node.initial);
}

void fields(Is<ir::DerivedType> auto &node, auto &&field) {
  field("name", node.name);
  field("module", node.module);
  field("components", node.components);
  field("extends", node.extends);
  field("finalizable", node.finalizable);
  field("definedAssignment", node.definedAssignment);
  field("parameterized", node.parameterized);
}

void fields(Is<ir::Expr> auto &node, auto &&field) {
  field("op", node.op);
  field("type", node.type);
  field("rank", node.rank);
  field("args", node.args);
  field("variable", node.variable);
  field("value", node.value);
  field("name", node.name);
  field("dimension", node.dimension);
  field("extents", node.extents);
  field("procedure", node.procedure);
  field("callee", node.callee);
}

void fields(Is<ir::Range> auto &node, auto &&field) {
  field("index", node.index);
  field("first", node.first);
  field("last", node.last);
  field("step", node.step);
}

void fields(Is<ir::Association> auto &node, auto &&field) {
  field("name", node.name);
  field("selector", node.selector);
}

void fields(Is<ir::Stmt> auto &node, auto &&field) {
  field("kind", node.kind);
  field("location", node.location);
  field("id", node.id);
  field("label", node.label);
  field("target", node.target);
  field("value", node.value);
  field("condition", node.condition);
  field("ranges", node.ranges);
  field("body", node.body);
  field("otherwise", node.otherwise);
  field("reads", node.reads);
  field("writes", node.writes);
  field("objects", node.objects);
  field("jumps", node.jumps);
  field("construct", node.construct);
  field("locals", node.locals);
  field("associations", node.associations);
  field("holdsOpenACC", node.holdsOpenACC);
  field("initializedLocals", node.initializedLocals);
}

void identityFields(Is<ir::Procedure> auto &node, auto &&field) {
  field("name", node.name);
  field("kind", node.kind);
  field("module", node.module);
  field("symbol", node.symbol);
}

void interfaceFields(Is<ir::Procedure> auto &node, auto &&field) {
  field("location", node.location);
  field("explicitInterface", node.explicitInterface);
  field("pure", node.pure);
  field("elemental", node.elemental);
  field("recursive", node.recursive);
  field("dummies", node.dummies);
  field("result", node.result);
}

void bodyFields(Is<ir::Procedure> auto &node, auto &&field) {
  field("host", node.host);
  field("hasBody", node.hasBody);
  field("obstacle", node.obstacle);
  field("inlinesMatmul", node.inlinesMatmul);
  field("body", node.body);
  field("locals", node.locals);
  field("specifications", node.specifications);
  field("holdsOpenACC", node.holdsOpenACC);
}

void fields(Is<ir::Procedure> auto &node, auto &&field) {
  identityFields(node, field);
  interfaceFields(node, field);
  bodyFields(node, field);
}

} // namespace f90cuda::store
