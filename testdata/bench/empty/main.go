// Command empty does nothing, and so shows what starting any Go program costs.
package main

func main() {}
