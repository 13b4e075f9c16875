// A class variable holds a reference.
// A struct variable holds the value itself.
using System;

class Account { public int Id, Balance; }
struct Point { public int X, Y, Z; }
class Ship { public Point At; }

class Program
{
    static Point origin;

    static void Nudge(Point copy)
    {
        copy.X = 99;
    }

    static void Main()
    {
        Account a = new Account();
        Account b = a;       // one word is copied
        b.Balance = 50;      // a sees the change

        Point p = new Point();
        p.X = 1;
        Point q = p;         // three words are
        q.X = 2;             // p does not
        Nudge(p);            // nor here

        Ship ship = new Ship();
        ship.At = q;         // inside the object
        origin = q;          // inside the type

        b = null;
        try {
            b.Balance = 0;   // a page fault
        } catch (NullReferenceException) {
            Console.WriteLine("b is null");
        }
        Console.WriteLine(a.Balance + p.X);
    }
}
