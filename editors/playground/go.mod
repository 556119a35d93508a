// There is no Go code here. This file keeps `./...` in the main module out of node_modules, which has some.
module umlls/editors/playground

go 1.26
