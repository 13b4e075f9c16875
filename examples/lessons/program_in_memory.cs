// Code and statics come from the image. The
// heap and the stack grow towards each other.
using System;

class Program
{
    static int calls;

    static void Descend(int depth)
    {
        byte[] block = new byte[10000];
        calls++;
        if (depth > 1)
            Descend(depth - 1);
    }

    static void Main()
    {
        Descend(8);
        Console.WriteLine(calls);
    }
}
