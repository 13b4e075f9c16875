// A box is a copy of a value, on the heap,
// behind the two words that every object has.
using System;

struct Point { public int X, Y; }

class Program
{
    static object Keep()
    {
        int local = 7;
        return local;        // outlives the frame
    }

    static void Main()
    {
        Point p;
        p.X = 1;
        p.Y = 2;
        object box = p;      // header, then value
        p.X = 9;             // the box misses this

        object kept = Keep();
        int n = 5;
        object a = n, b = n; // two boxes
        object c = a, d = a; // no more

        Point q = (Point)box;
        Console.WriteLine(q.X + (int)kept);
        Console.WriteLine(a == b);
        Console.WriteLine(c == d);
    }
}
