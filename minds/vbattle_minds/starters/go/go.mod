module mind

go 1.19
