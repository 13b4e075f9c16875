// A box that one interface call uses is folded into the frame, unless the frame would grow too much.
using System;

interface ISized { int Size(); }

unsafe struct Large : ISized
{
    fixed byte bytes[4000];
    public int Size() { return sizeof(Large); }
}

class Program
{
    static Large large;

    static int Down(int depth)
    {
        return depth == 0 ? ((ISized)large).Size() : Down(depth - 1) + 1;
    }

    static void Main() { Console.WriteLine(Down(300)); }
}
