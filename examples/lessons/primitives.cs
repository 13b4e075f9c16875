// Each keyword names a struct of the library.
using System;

enum Suit : byte { Clubs, Hearts }
struct Card { public Suit Suit; public int Rank; }

class Program
{
    static void Main()
    {
        bool flag = true; byte octet = 1;
        char letter = 'x'; short small = 2;
        long big = 3; decimal money = 4.50m;
        Int32 named = 5;

        int zero = 0;
        int made = new int();
        int day = 24 * 60 * 60;

        long wide = day;             // implicit
        byte narrow = (byte)day;     // explicit
        double real = -2.9;
        int whole = (int)real;       // towards zero

        int exact = 16777217;
        float lossy = exact;         // implicit, too

        Card card = new Card { Suit = Suit.Hearts };
        object boxed = card, suit = card.Suit;
        Console.WriteLine((int)lossy);
    }
}
