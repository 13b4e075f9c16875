// Queries over a table of orders: filtering, grouping, joining and ordering.
using System;
using System.Linq;

class Order
{
    public int Customer, Month, Quantity;
    public long Cents;
}

static class Linq
{
    static void Main()
    {
        var random = new Random(5);
        var customers = Enumerable.Range(0, 500).Select(id => new { Id = id, Region = id % 7 }).ToList();
        var orders = Enumerable.Range(0, 20000).Select(i => new Order {
            Customer = random.Next(500), Month = random.Next(12),
            Quantity = random.Next(1, 20), Cents = random.Next(100, 9999)
        }).ToList();

        long checksum = 0;
        for (int round = 0; round < 72; round++)
        {
            int month = round % 12;
            var sales = from order in orders
                        where order.Month <= month
                        join customer in customers on order.Customer equals customer.Id
                        group order.Quantity * order.Cents by customer.Region into region
                        orderby region.Key
                        select region.Sum();
            checksum += sales.Aggregate((a, b) => a * 3 + b);
            checksum += orders.Where(o => o.Month == month).OrderByDescending(o => o.Cents)
                              .ThenBy(o => o.Customer).Take(100).Sum(o => o.Quantity);
            checksum += orders.Where(o => o.Quantity > month).Select(o => o.Customer).Distinct().Count();
        }
        Console.WriteLine(checksum);
    }
}
