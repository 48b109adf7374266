package event

var Kinds = kinds
