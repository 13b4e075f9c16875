// Keeps that many megabytes of 1KB objects alive and reads them back in order. With a second
// argument it goes on until the heap is full, and prints how many megabytes it held then.
using System;

class Fill
{
    const int Ints = (1024 - 12) / 4, PerMegabyte = 1024;
    static int[][][] shelves = new int[2048][][];
    static int megabytes;

    static void AddMegabyte()
    {
        int[][] shelf = shelves[megabytes] = new int[PerMegabyte][];
        for (int i = 0; i < PerMegabyte; i++)
        {
            shelf[i] = new int[Ints];
            shelf[i][0] = megabytes;
            shelf[i][Ints - 1] = i;
        }
        megabytes++;
    }

    static void Main(string[] arguments)
    {
        while (megabytes < int.Parse(arguments[0])) AddMegabyte();
        int intact = 0;
        for (int m = 0; m < megabytes; m++)
            for (int i = 0; i < PerMegabyte; i++)
                if (shelves[m][i][0] == m && shelves[m][i][Ints - 1] == i) intact++;
        Console.WriteLine(intact + " objects intact");
        if (arguments.Length == 1) return;
        try { for (;;) AddMegabyte(); }
        catch (OutOfMemoryException) { shelves = null; }
        Console.WriteLine(megabytes);
    }
}
