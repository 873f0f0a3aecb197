FFLAGS = -O2 -cpp -MD -MP
VPATH = src app

main: main.o libfield.a
	$(FC) -o $@ main.o -L. -lfield
libfield.a: field.o weights.o
	$(AR) rcs $@ $^
%.o: %.f90
	$(FC) $(FFLAGS) -c $<
%.o: %.F90
	$(FC) $(FFLAGS) -c $<
field.o: weights.o
main.o: field.o weights.o
-include *.d
