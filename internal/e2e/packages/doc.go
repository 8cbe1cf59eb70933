// Package packages holds the tests of what `task dist` builds, and of each way to install ccx.
// They need the interop tag, and `task packages` runs them.
package packages
