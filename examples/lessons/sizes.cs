// A byte takes one cell, a short two, and
// an int four, with the lowest byte first.
using System;

class Program
{
    static byte small;
    static short middle;
    static int large;

    static void Fill()
    {
        small = 0x11;
        middle = 0x2233;
        large = 0x44556677;
    }

    static void Main()
    {
        Fill();
        Console.WriteLine(small + middle + large);
    }
}
